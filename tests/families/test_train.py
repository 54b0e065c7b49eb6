import itertools
import math
from dataclasses import replace

import numpy as np
import pytest

from reviewlens.explainer import Explainer
from reviewlens.models.bundle import open_bundle
from reviewlens.models.model import Rows
from reviewlens.models.weights import read_features, read_weights
from reviewlens.settings import ExplainSettings
from reviewlens.text import segment
from reviewlens.training import cnn
from tests.data import rows
from tests.families.commands import OPINIONS, THINGS, lines, opinions, run, write
from tests.tiny import tiny_transformer


def train(folder, data, *flags, fails=False):
    folder.mkdir(exist_ok=True)
    result = run("train", write(folder / "rows.jsonl", data), "-o", folder / "model", *flags, fails=fails)
    return result.output if fails else open_bundle(folder / "model")


def explainer(bundle, **settings):
    return Explainer(ExplainSettings(model=(str(bundle.folder),), device="cpu", threads=1, **settings))


@pytest.mark.parametrize(
    ("flags", "method"),
    [(["--family", "polarity"], "lrp"), ([], "backtracking"), (["--layers", "2"], "backtracking")],
)
def test_a_trained_model_finds_the_opinion_word_by_each_method(tmp_path, flags, method):
    bundle = train(
        tmp_path, opinions(400, positive_share=0.85), "--epochs", "1", "--credit", "made up", *flags
    )

    assert sorted(path.name for path in bundle.folder.iterdir()) == [
        "manifest.json",
        "vocabulary.json",
        "weights.safetensors",
    ]
    assert bundle.manifest.training["validation"]["accuracy"] == 1
    assert bundle.manifest.training["credit"] == "made up"
    assert ("second.weight" in read_weights(bundle)) == ("2" in flags)
    for chosen, (label, words) in itertools.product((None, "shapley"), OPINIONS.items()):
        result = explainer(bundle, method=chosen, absent="mask").explain_text(
            f"The lid is {words[0]} so far."
        )
        assert (result.label, result.method) == (label, chosen or method)
        assert np.argmax(np.array(result.words.value) * np.sign(result.score)) == 3


def test_long_texts_get_two_convolutions(tmp_path, monkeypatch):
    shape, recipe = cnn.DESIGNS["words", 2]
    monkeypatch.setitem(cnn.DESIGNS, ("words", 2), (shape, replace(recipe, least_steps=1)))
    bundle = train(tmp_path, [row | {"text": row["text"] * 12} for row in opinions(40)], "--epochs", "1")
    assert "second.weight" in read_weights(bundle)


def test_a_seed_gives_one_digest_and_held_out_words_stay_unknown(tmp_path):
    data = [row | {"text": f"{row['text']} x{number} x{number}"} for number, row in enumerate(opinions(60))]
    first, second = (train(tmp_path / name, data, "--epochs", "1") for name in "ab")
    assert first.manifest.digest == second.manifest.digest
    assert sum(feature.startswith("x") for feature in read_features(first)) == 54


def test_stars_train_a_sentiment_model_with_a_neutral_band(tmp_path):
    data = [{"text": row["text"], "stars": 5 if row["label"] == "positive" else 1} for row in opinions(200)]
    data += [{"text": f"The {a} is by the {b}.", "stars": 3} for a, b in itertools.permutations(THINGS, 2)]
    bundle = train(tmp_path, data, "--epochs", "1", "--validation-share", "0.3")
    texts = "The lid is awful so far.", "The lid is by the lamp.", "The lid is great so far."
    assert [explainer(bundle).explain_text(text).label for text in texts] == [
        "negative",
        "neutral",
        "positive",
    ]


def test_many_labels_are_learnt_and_each_is_explained_by_its_own_word(tmp_path):
    data = [
        {"text": f"We got the {' and the '.join(things)} {when}", "labels": things}
        for count, when in itertools.product((1, 2), ("today", "at last", "for free"))
        for things in itertools.permutations(THINGS[:5], count)
    ]
    bundle = train(tmp_path, data, "--epochs", "2", "--validation-share", "0.3")
    result = explainer(bundle).explain_text("We got the lid and the screen")
    assert {each.label: np.argmax(each.value) for each in result.labels} == {"lid": 3, "screen": 6}
    assert lines("evaluate", tmp_path / "rows.jsonl", "--model", bundle.folder)[0]["micro_f1"] > 0.95


def test_korean_reviews_train_a_korean_cnn(tmp_path):
    bundle = train(tmp_path, rows("naver_shopping", "train", 1500), "--epochs", "1")
    assert bundle.manifest.languages == ("ko",)
    assert bundle.manifest.training["validation"]["accuracy"] > 0.75


@pytest.mark.parametrize(
    ("data", "flags", "message"),
    [
        (opinions(5), [], "at least 20"),
        (opinions(60, positive_share=1), [], "0 negative"),
        ([{"text": f"review {n}", "label": f"id{n}"} for n in range(40)], [], "Is --label-column"),
        (
            [row | {"label": "spam"} for row in opinions(60)],
            ["--family", "polarity"],
            "'spam' is not a sentiment",
        ),
        ([row | {"text": "!!!"} for row in opinions(60)], [], "60 with no words"),
        (opinions(60), ["--family", "encoder"], "go together"),
    ],
)
def test_rows_that_cannot_teach_are_refused_and_leave_nothing(tmp_path, data, flags, message):
    assert message in train(tmp_path, data, *flags, fails=True)
    assert [path.name for path in tmp_path.iterdir()] == ["rows.jsonl"]


def test_an_existing_folder_is_not_overwritten(tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "notes.txt").write_text("mine")
    assert "already exists" in train(tmp_path, opinions(60), fails=True)
    assert (tmp_path / "model" / "notes.txt").read_text() == "mine"


def test_a_classifier_in_a_folder_is_given_a_new_head(tmp_path):
    data = [row | {"label": row["text"].split()[1]} for row in opinions(100)]
    flags = (
        "--family",
        "encoder",
        "--encoder",
        tiny_transformer(tmp_path / "tiny"),
        "--epochs",
        "1",
        "--sample",
        "3",
    )
    bundle = train(tmp_path, data, *flags)
    assert set(explainer(bundle).explain_text("The lid is great").probabilities) == set(THINGS)


def test_a_fine_tuned_encoder_classifies_and_its_shapley_values_match_enumeration(tmp_path):
    classes = "card_arrival", "exchange_rate", "lost_or_stolen_card", "terminate_account"
    training, test = (
        [row for row in rows("banking77", split) if row["label"] in classes] for split in ("train", "test")
    )
    flags = "--encoder", "sentence-transformers/all-MiniLM-L6-v2", "--epochs", "2", "--sample", "3"
    bundle = train(tmp_path, training, "--family", "encoder", *flags)
    (evaluation,) = lines(
        "evaluate", write(tmp_path / "test.jsonl", test), "--model", bundle.folder, "--sample", "0"
    )
    assert evaluation["accuracy"] > 0.9

    exact = explainer(bundle, classes=classes, budget=64, precision="fp32")
    for text in "my card was stolen yesterday", "please close my account":
        words, result = text.split(), exact.explain_text(text)
        assert {each.label for each in result.labels} == set(classes)
        subsets = [
            set(kept)
            for size in range(len(words) + 1)
            for kept in itertools.combinations(range(len(words)), size)
        ]
        for each in result.labels:
            odds = {
                frozenset(kept): log_odds(exact, [words[i] for i in sorted(kept)], classes.index(each.label))
                for kept in subsets
            }
            expected = [
                sum(
                    (odds[kept | {word}] - odds[kept]) / (len(words) * math.comb(len(words) - 1, len(kept)))
                    for kept in odds
                    if word not in kept
                )
                for word in range(len(words))
            ]
            assert each.value == pytest.approx(expected, abs=1e-3)


def log_odds(explainer, words, index):
    """Of one class against the rest, for a text of just these words."""
    model = explainer.pipelines["en"].model
    ids = model.tokenize([segment(" ".join(words), "en")]).ids if words else np.zeros(0, np.int64)
    (logits,) = model.logits(Rows(ids, np.array([len(ids)])))
    return logits[index] - np.logaddexp.reduce(np.delete(logits, index))
