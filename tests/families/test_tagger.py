"""Both kinds of tagger against torch, and `train` and `evaluate` on marks."""

import gzip
import itertools
import random
import subprocess
import sys
from dataclasses import replace

import numpy as np
import orjson
import pytest
import torch

from reviewlens import Explainer, ExplainSettings
from reviewlens.models import batching
from reviewlens.models.bundle import Manifest, open_bundle
from reviewlens.models.load import start_model
from reviewlens.models.model import Rows
from reviewlens.training.tagging.dataset import TagDataset
from reviewlens.training.tagging.gated import GatedNetwork
from reviewlens.training.tagging.pruning import pruned
from reviewlens.training.tagging.transformer import TransformerNetwork
from tests.data import DATA, rows
from tests.families.commands import OPINIONS, PLACES, THINGS, lines, opinions, run, write
from tests.families.models import CPU, FEATURES, assert_rows_are_independent, random_rows
from tests.marking import marked_row
from tests.tiny import tiny_transformer

MANIFEST = Manifest("tiny", "cnn", "sentiment", ("negative", "neutral", "positive"), ("en",), (-1, 0, 1))
LENGTHS = [5, 0, 1, 2, 17, 9, 40, 3]


@pytest.fixture
def gated(tmp_path):
    """A random tagger, running and in torch."""
    torch.manual_seed(0)
    embedding = torch.randn(len(FEATURES) + 1, 16) * 0.2
    embedding[0] = 0
    bundle = GatedNetwork.new(FEATURES, embedding).save(tmp_path, MANIFEST)
    return start_model(bundle, CPU), GatedNetwork.trained(bundle).eval()


def test_gated_tagger_matches_torch(gated):
    (model, network), batch = gated, random_rows(LENGTHS, 24)
    for ours, theirs in zip(model.tag(batch), network(batch), strict=True):
        np.testing.assert_allclose(ours, theirs.detach(), atol=1e-4)


def test_backtracking_is_autograd_with_the_gates_fixed_and_adds_up(gated, monkeypatch):
    (model, network), batch = gated, random_rows(LENGTHS, 24)
    directions = np.random.default_rng(0).normal(size=(len(LENGTHS), 3))
    monkeypatch.setattr(torch.Tensor, "sigmoid", lambda x: torch.sigmoid(x).detach())
    vectors = network._embed(batch.ids)
    logits, _ = network._read(vectors, batch.lengths)
    (gradient,) = torch.autograd.grad((logits * torch.tensor(directions)).sum(), vectors)
    ours, matrix = model.token_matrix(batch, directions)
    np.testing.assert_allclose(matrix, (gradient * vectors).detach(), atol=1e-4)
    assert matrix.sum() == pytest.approx(((ours - ours[1]) * directions).sum(), abs=1e-3)  # Row 1 is empty.


def test_gated_rows_give_the_same_bits_in_any_company(gated):
    assert_rows_are_independent(gated[0], random_rows(LENGTHS * 12, 24))


@pytest.mark.parametrize(
    ("precision", "pads", "tolerance"), [("fp32", False, 1e-3), ("fp16", True, 0.01), ("int8", False, 0.03)]
)
def test_transformer_tagger_matches_torch(tiny_folder, tmp_path, monkeypatch, precision, pads, tolerance):
    monkeypatch.setattr(batching, "GPU_TOKENS", (256, 512))
    monkeypatch.setattr("reviewlens.training.tagging.transformer._has_bfloat16", lambda device: False)
    bundle = TransformerNetwork.pretrained(tiny_folder).save(tmp_path, MANIFEST)
    model = start_model(bundle, replace(CPU, precision=precision, pads=pads, cache_dir=tmp_path))
    batch = Rows(random_rows(LENGTHS, 1).ids[:, 0].astype(np.int64) + 5, np.array(LENGTHS))
    expected = [output.detach() for output in TransformerNetwork.trained(bundle).eval()(batch)]
    for ours, theirs in zip([*model.tag(batch), model.logits(batch)], [*expected, expected[0]], strict=True):
        np.testing.assert_allclose(ours, theirs, atol=tolerance)


def test_pruning_drops_the_units_that_the_others_can_stand_in_for():
    torch.manual_seed(0)
    own = torch.randn(500, 6)
    units = torch.hstack([own, own[:, :3] * 2 + 1, torch.ones(500, 1)])
    weights = torch.randn(10, 4)
    kept, refitted = pruned(units.T @ units, weights, 6)
    assert kept.sum() == 6
    np.testing.assert_allclose(units[:, [*kept.nonzero()[:, 0], -1]] @ refitted, units @ weights, atol=0.1)


def marked(count, seed=0):
    """Reviews in which "dated", which no built-in model knows for praise, is praise."""
    pick, words = (
        random.Random(seed).choice,
        {"+": [*OPINIONS["positive"], "dated"], "-": OPINIONS["negative"]},
    )
    written = []
    for sign in itertools.islice(itertools.cycle("+-0"), count):
        thing, place = pick(THINGS), pick(PLACES)
        opinion = "by the box" if sign == "0" else f"[{pick(words[sign])}|{sign}look|{thing}]"
        written.append(f"The {thing} is {opinion} {place}.")
    return list(map(marked_row, written))


def train(folder, data, *flags, fails=False):
    folder.mkdir(exist_ok=True)
    arguments = "-o", folder / "model", "--cache-dir", folder.parent / "cache", "--sample", "3"
    result = run("train", write(folder / "rows.jsonl", data), *arguments, *flags, fails=fails)
    return result.output if fails else open_bundle(folder / "model")


def explain(bundle, text):
    return Explainer(ExplainSettings(model=(str(bundle.folder),), device="cpu", threads=1)).explain_text(text)


@pytest.mark.parametrize(
    ("flags", "family"),
    [(["--encoder", "new"], "cnn-tagger"), (["--epochs", "3", "--prune", "256"], "transformer-tagger")],
)
def test_marks_alone_train_a_tagger(tmp_path, flags, family):
    bundle = train(tmp_path / "run", marked(600), *flags)
    assert bundle.manifest.family == family
    assert bundle.manifest.training["validation"]["marks"]["words"] > 0.95
    result = explain(bundle, "The lamp is dated so far.")
    assert result.label == "positive"
    assert [(h.text, h.label, h.aspect, h.topic) for h in result.highlights] == [
        ("dated", "positive", "look", "lamp")
    ]
    plain = explain(bundle, "The lid is by the box at work.")
    assert (plain.label, plain.highlights) == ("neutral", [])


def test_a_run_that_was_cut_short_goes_on_from_its_checkpoint(tmp_path, monkeypatch):
    flags, score, scored = ("--encoder", "new", "--epochs", "3"), TagDataset.score, []
    whole = train(tmp_path / "whole", marked(90), *flags)

    def dying(*arguments):
        scored.append(1)
        if len(scored) == 2:
            raise MemoryError
        return score(*arguments)

    monkeypatch.setattr(TagDataset, "score", dying)
    with pytest.raises(MemoryError):
        train(tmp_path / "cut", marked(90), *flags)
    assert train(tmp_path / "cut", marked(90), *flags).manifest.digest == whole.manifest.digest
    assert len(scored) == 4
    assert not list((tmp_path / "cache" / "checkpoints").iterdir())


def test_a_teacher_of_sentiment_makes_a_tagger_from_bare_texts(tmp_path):
    teacher = train(tmp_path / "teacher", opinions(200), "--epochs", "1")
    texts = [{"text": row["text"]} for row in opinions(300, seed=1)]
    student = train(tmp_path / "student", texts, "--teacher", teacher.folder, "--encoder", "new")
    assert student.manifest.training["validation"]["accuracy"] == 1
    result = explain(student, "The lid is flimsy at home.")
    assert (result.label, [(h.text, h.topic) for h in result.highlights]) == ("negative", [("flimsy", "lid")])


def test_a_teacher_of_classes_makes_a_cnn_from_bare_texts(tmp_path):
    data = [row | {"label": row["text"].split()[1]} for row in opinions(300)]
    teacher = train(tmp_path / "teacher", data, "--epochs", "1")
    texts = [{"text": row["text"]} for row in opinions(300, seed=1)]
    student = train(tmp_path / "student", texts, "--teacher", teacher.folder, "--epochs", "1")
    assert (student.manifest.family, explain(student, "The strap is great.").label) == ("cnn", "strap")


@pytest.mark.parametrize(
    ("change", "flags", "message"),
    [
        ({"opinion": [0, 900]}, [], "[0, 900] is not within"),
        ({"category": "colour"}, [], "Invalid enum value 'colour'"),
        ({"polarity": "good"}, [], "Invalid enum value 'good'"),
        ({}, ["--encoder", "ko-dnn"], "pass it as --teacher"),
        ({}, ["--encoder", "new", "--prune", "32"], "starts from a transformer"),
    ],
)
def test_marks_and_flags_that_cannot_work_are_refused(tmp_path, change, flags, message):
    data = marked(60)
    data[0]["triples"][0] |= change
    assert message in train(tmp_path / "run", data, *flags, fails=True)


def test_a_tagger_needs_marks_or_a_teacher(tmp_path):
    assert "needs rows with marks" in train(tmp_path / "a", opinions(60), "--family", "tagger", fails=True)
    assert "pass --teacher en=ko-dnn" in train(
        tmp_path / "a", opinions(60), "--teacher", "ko-dnn", fails=True
    )
    classes = tiny_transformer(tmp_path / "classes", labels=("spam", "ham"))
    flags = "--family", "tagger", "--teacher", classes
    assert "learns sentiment only" in train(tmp_path / "b", opinions(60), *flags, fails=True)


@pytest.mark.parametrize("name", ["dmaste", "marked_ko"])
def test_evaluate_scores_marks_as_the_independent_scorer_does(tmp_path, name):
    data = rows(name, "dev", 60)
    file, results = write(tmp_path / "rows.jsonl", data), tmp_path / "results.jsonl"
    results.write_text(run("explain", file, "--method", "lrp").stdout)
    (packed := tmp_path / "rows.gz").write_bytes(gzip.compress(file.read_bytes()))
    scorer = DATA.parent / "tools" / "score_marks.py"
    expected = orjson.loads(subprocess.check_output([sys.executable, scorer, packed, results]))
    (evaluation,) = lines("evaluate", file, "--method", "lrp", "--sample", "0")
    assert {name: figure for name, figure in evaluation["marks"].items() if figure is not None} == expected
    assert evaluation["every_word"]["words"] < expected["words"] - 0.2
