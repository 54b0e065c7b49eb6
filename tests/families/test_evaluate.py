"""`evaluate` and `calibrate`, on the built-in models."""

import subprocess
import sys
from collections import Counter

import numpy as np
import pytest
from rich.progress import Progress

from reviewlens.cli.evaluate import print_evaluation
from reviewlens.explainer import Explainer
from reviewlens.files import read_examples
from reviewlens.messages import Review
from reviewlens.models.bundle import open_bundle
from reviewlens.models.load import BUILTIN
from reviewlens.settings import ExplainSettings
from reviewlens.text import segment
from reviewlens.training.evaluate import evaluate_files
from reviewlens.training.faithfulness import faithfulness
from tests.data import rows
from tests.families.commands import lines, opinions, run, write
from tests.tiny import tiny_transformer

BUILT_INS = ["ko-dnn", "ko-reviews"]
FEW = [
    {"text": "정말 좋아요", "label": "positive"},
    {"text": "배송 빠르고 만족합니다", "label": "positive"},
    {"text": "최악이에요 환불해주세요", "label": "negative"},
    {"text": "완전 불만족", "label": "positive"},
    {"text": "별로예요", "label": None},
    {"text": "Lovely screen", "label": "positive"},
    {"text": "!!!", "label": "negative"},
]


def explainer(model, **settings):
    return Explainer(ExplainSettings(model=(str(model),), device="cpu", **settings))


@pytest.mark.parametrize("model", BUILT_INS)
@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("완전 불만족", "negative"),
        ("비추천", "negative"),
        ("안 좋아요", "negative"),
        ("뚜껑이 깨져서 왔어요", "negative"),
        ("배송빠르고좋아요", "positive"),
        ("굿", "positive"),
    ],
)
def test_built_ins_read_short_reviews_as_a_shopper_would(model, text, label):
    result = explainer(model).explain_text(text)
    assert result.label == label
    assert (sum(result.words.value) > 0) == (label == "positive")


@pytest.mark.parametrize("model", BUILT_INS)
def test_praise_before_a_but_stays_positive(model):
    values = explainer(model).explain_text("배송은 빠른데 품질은 별로예요").words.value
    assert values[1] > 0 > values[3]


def test_figures_count_every_row_once(tmp_path):
    (figures,) = lines("evaluate", write(tmp_path / "few.jsonl", FEW), "--model", "ko-reviews")
    assert figures["left_out"] == {"no label": 1, "another language": 1, "no words": 1}
    assert (figures["classes"], figures["confusion"]) == (["negative", "positive"], [[1, 0], [1, 2]])
    assert figures["accuracy"] == 0.75
    assert figures["macro_f1"] == pytest.approx((2 / 3 + 4 / 5) / 2)


def test_a_terminal_gets_tables(tmp_path, capsys):
    files = [list(read_examples(write(tmp_path / "few.jsonl", FEW)))]
    print_evaluation(*evaluate_files(files, ExplainSettings(model=("ko-dnn",)), 4, Progress(disable=True)))
    assert all(map(capsys.readouterr().out.__contains__, ["Accuracy 75.0%", "as negative", "chance"]))


def test_each_language_is_scored_on_its_own_model(tmp_path):
    english = f"en={tiny_transformer(tmp_path / 'tiny')}"
    korean, other = lines("evaluate", write(tmp_path / "few.jsonl", FEW), "--model", english)
    assert (korean["model"]["name"], korean["reviews"], other["reviews"]) == ("ko-reviews", 4, 1)


def test_unlabelled_rows_of_another_language_do_not_stop_the_evaluation(tmp_path):
    file = write(tmp_path / "few.jsonl", [*FEW[:4], {"text": "Lovely screen", "label": None}])
    (figures,) = lines("evaluate", file, "--model", f"en={tiny_transformer(tmp_path / 'tiny')}")
    assert (figures["reviews"], figures["left_out"]) == (4, {"no label": 1})


@pytest.mark.parametrize(("model", "least"), [("ko-dnn", 0.85), ("ko-reviews", 0.91)])
def test_built_ins_keep_their_accuracy_and_evaluate_agrees_with_explain(tmp_path, model, least):
    data = rows("naver_shopping", "test")
    (figures,) = lines("evaluate", write(tmp_path / "test.jsonl", data), "--model", model)
    results = explainer(model).explain([Review(row["id"], row["text"]) for row in data])
    pairs = Counter((row["label"], result.label) for row, result in zip(data, results, strict=True))
    assert figures["confusion"] == [
        [pairs[true, said] for said in figures["classes"]] for true in figures["classes"]
    ]
    assert figures["sign_accuracy"] >= least


@pytest.mark.parametrize("model", BUILT_INS)
@pytest.mark.parametrize("flags", [[], ["--method", "shapley"]])
def test_each_method_beats_random_words_by_far(tmp_path, model, flags):
    file = write(tmp_path / "test.jsonl", rows("naver_shopping", "test", 100))
    (figures,) = lines("evaluate", file, "--model", model, *flags)
    own, chance = figures["faithfulness"], figures["random_words"]
    assert own["comprehensiveness"] > 2 * chance["comprehensiveness"]
    assert own["sufficiency"] < chance["sufficiency"] - 0.1


def test_faithfulness_equals_deleting_words_from_the_text():
    reader, texts = explainer("ko-reviews"), ["배송 빠르고 색상 정말 예뻐요", "냄새 심하고 품질 최악"]
    results = [reader.explain_text(text) for text in texts]

    def fall(result, percent, keep_top):
        words, side = result.text.split(), np.sign(result.score)
        top = np.argsort(-side * np.array(result.words.value))[: -(-len(words) * percent // 100)]
        rest = reader.explain_text(" ".join(w for i, w in enumerate(words) if (i in top) == keep_top))
        return 1 / (1 + np.exp(-side * result.score)) - 1 / (1 + np.exp(-side * rest.score))

    documents = [segment(text, "ko", casual=True) for text in texts]
    found = faithfulness(reader.pipelines["ko"], documents, np.concatenate([r.words.value for r in results]))
    expected = [np.mean([fall(r, p, keep) for r in results for p in (10, 20, 50)]) for keep in (False, True)]
    assert [found.comprehensiveness, found.sufficiency] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("model", BUILT_INS)
def test_calibrating_a_built_in_writes_a_new_bundle_that_suits_the_rows(tmp_path, model):
    data = rows("naver_shopping", "test", 600)
    data = [row for number, row in enumerate(data) if row["label"] == "positive" or number % 8 == 0]
    file, before = write(tmp_path / "rows.jsonl", data), open_bundle(BUILTIN / model)
    run(
        "calibrate",
        file,
        "--model",
        model,
        "-o",
        tmp_path / "new",
        "--highlight-share",
        "0.1",
        "--sample",
        "600",
    )

    old, new = (
        lines("evaluate", file, "--model", name, "--sample", "0")[0] for name in (model, tmp_path / "new")
    )
    assert new["macro_f1"] > old["macro_f1"]
    assert open_bundle(BUILTIN / model) == before
    assert new["model"]["digest"] != old["model"]["digest"]
    values = np.concatenate(
        [result["words"]["value"] for result in lines("explain", file, "--model", tmp_path / "new")]
    )
    assert np.mean(
        np.abs(values) > open_bundle(tmp_path / "new").manifest.thresholds.highlight
    ) == pytest.approx(0.1, abs=0.01)


def test_one_sided_rows_cannot_calibrate(tmp_path):
    file = write(tmp_path / "rows.jsonl", FEW[:2])
    assert (
        "both positive and negative"
        in run("calibrate", file, "--model", "ko-dnn", "-o", tmp_path / "new", fails=True).output
    )
    assert not (tmp_path / "new").exists()


def test_a_transformer_is_calibrated_and_evaluated_without_torch(tmp_path):
    script = (
        "import sys; sys.modules.update(torch=None, transformers=None, gensim=None)\n"
        "from reviewlens.cli import main\n"
        "main(['calibrate', 'rows.jsonl', '--model', './tiny', '-o', 'new', '--cache-dir', 'cache'],"
        " standalone_mode=False)\n"
        "main(['evaluate', 'rows.jsonl', '--model', './new', '--cache-dir', 'cache'])"
    )
    tiny_transformer(tmp_path / "tiny")
    write(tmp_path / "rows.jsonl", opinions(12))
    output = subprocess.run(
        [sys.executable, "-c", script], cwd=tmp_path, stdout=subprocess.PIPE, check=True
    ).stdout
    assert b'"reviews":12' in output
