import random
from functools import cache

import numpy as np
import pytest
import torch
import transformers

from reviewlens import Explainer, ExplainSettings, Review
from reviewlens.errors import InputError, SettingsError
from reviewlens.messages import MAX_TEXT_CHARACTERS
from tests.data import rows
from tests.oracles import DISTILBERT, relative_error, shapley_by_definition
from tests.tiny import WORDS, tiny_transformer


@pytest.fixture
def explainer(tiny_folder, tmp_path):
    def make(*models, **settings):
        names = tuple(map(str, models or [tiny_folder]))
        return Explainer(ExplainSettings(model=names, device="cpu", cache_dir=tmp_path / "cache", **settings))

    return make


def random_reviews(count):
    chance, words = random.Random(0), [*WORDS.split(), "good.", "bad!", "ok,", "배송", "<br>"]
    return [Review(index, " ".join(chance.choices(words, k=chance.randint(0, 50)))) for index in range(count)]


def sums_and_gaps(result, values=None, sentences=None):
    starts, values = np.array(result.words.start), np.array(values or result.words.value)
    sentences = sentences or result.sentences
    return [values[(starts >= s.start) & (starts < s.end)].sum() for s in sentences], [
        s.score - s.base for s in sentences
    ]


@pytest.mark.parametrize("absent", ["delete", "mask"])
@pytest.mark.parametrize("labels", [("negative", "positive"), ("cards", "loans", "fraud", "other")])
def test_values_equal_the_definition_played_on_transformers(explainer, tmp_path, absent, labels):
    folder, words = (
        tiny_transformer(tmp_path / "model", labels=labels),
        ["battery", "is", "not", "very", "good"],
    )
    model = transformers.AutoModelForSequenceClassification.from_pretrained(folder).eval()
    tokenizer = transformers.AutoTokenizer.from_pretrained(folder)

    @cache
    def log_odds(present):
        gap = "[MASK]" if absent == "mask" else ""
        text = " ".join(word if index in present else gap for index, word in enumerate(words))
        with torch.no_grad():
            return model(**tokenizer(text, return_tensors="pt")).logits[0].double().softmax(0).logit().numpy()

    result = explainer(folder, absent=absent, budget=8, precision="fp32", classes=labels).explain_text(
        " ".join(words)
    )
    expected = {
        name: shapley_by_definition(lambda s, i=i: log_odds(s)[i], 5) for i, name in enumerate(labels)
    }
    assert {item.label for item in result.labels} == set(labels)
    for item in result.labels:
        np.testing.assert_allclose(item.value, expected[item.label], atol=1e-3)
    np.testing.assert_allclose(
        result.words.value, expected.get("positive", expected.get(result.label)), atol=1e-3
    )
    assert result.evaluations == 32


@pytest.mark.parametrize("scope", ["sentence", "review"])
@pytest.mark.parametrize(
    "settings", [{}, {"absent": "mask"}, {"absent": "background", "budget": 14}, {"method": "lrp"}]
)
def test_values_add_up_whatever_the_batch_and_its_order(explainer, tmp_path, scope, settings):
    if settings.get("absent") == "background":
        settings = settings | {"background": tmp_path / "corpus.txt"}
        settings["background"].write_text("the price is unbelievable\n\nit works and it broke")
    reviews = random_reviews(12)
    results = explainer(scope=scope, **settings).explain(reviews)
    restarted = explainer(scope=scope, threads=1, **settings)
    assert results == [restarted.explain([review])[0] for review in reversed(reviews)][::-1]
    for result in results:
        np.testing.assert_allclose(*sums_and_gaps(result), atol=1e-4)
        assert result.evaluations <= settings.get("budget", 8) * len(result.words.value)
        assert scope == "sentence" or len(result.sentences) <= 1


def test_background_of_one_word_is_the_same_as_writing_that_word(explainer, tmp_path):
    (corpus := tmp_path / "corpus.txt").write_text("price")
    result = explainer(absent="background", background=corpus).explain_text("not very good")
    assert result.sentences[0].base == pytest.approx(
        explainer().explain_text("price price price").score, abs=1e-5
    )


def test_multi_label_model_explains_each_predicted_label(explainer, tmp_path):
    folder = tiny_transformer(tmp_path / "many", 1, list("abcdef"), problem_type="multi_label_classification")
    results = [result for result in explainer(folder).explain(random_reviews(12)) if result.status == "ok"]
    assert max(len(result.labels) for result in results) > 1
    for result in results:
        likely = sorted(
            (name for name, p in result.probabilities.items() if p > 0.5), key=result.probabilities.get
        )
        assert [item.label for item in result.labels] == likely[::-1][:3]
        for item in result.labels:
            np.testing.assert_allclose(*sums_and_gaps(result, item.value, item.sentences), atol=1e-4)


def test_review_longer_than_the_model_is_explained_to_its_end(explainer):
    text = "good " * 700 + "but it broke"
    for result in explainer().explain_text(text), explainer(scope="review", method="lrp").explain_text(text):
        assert (result.status, result.words.end[-1], result.sentences[-1].end) == ("ok", len(text), len(text))


@pytest.mark.parametrize("limit", [{"max_words": 7}, {"max_work_tokens": 70}])
def test_review_past_a_limit_is_partial_and_says_how_far_it_got(explainer, limit):
    long, short = explainer(**limit).explain([Review(1, "It is good. " * 5), Review(2, "It is good.")])
    assert (long.status, long.text[: long.covered.end]) == ("partial", "It is good. It is good.")
    assert (short.status, short.covered) == ("ok", None)


def test_text_past_the_limit_is_refused(explainer):
    with pytest.raises(InputError, match="The limit is 50,000"):
        explainer().explain_text("a" * (MAX_TEXT_CHARACTERS + 1))


def test_models_are_routed_by_language(explainer, tiny_folder):
    reviews = [Review(1, "good"), Review(2, "좋아요"), Review(3, "bon", language="fr-FR"), Review(4, "...")]

    def served(*models):
        return [
            result.model.name if result.model else result.status
            for result in explainer(*models).explain(reviews)
        ]

    nobody = "unsupported_language"
    assert served(tiny_folder) == ["tiny", nobody, nobody, "empty"]
    assert served("ko-dnn") == [nobody, "ko-dnn", nobody, "empty"]
    assert served(f"en={tiny_folder}", f"fr={tiny_folder}") == ["tiny", "ko-reviews", "tiny", "empty"]


@pytest.mark.parametrize(
    ("models", "settings", "cause"),
    [
        ((), {"method": "backtracking"}, "Use shapley or lrp"),
        ((), {"classes": ("spam",)}, "has no class spam"),
        ((), {"budget": 0}, "budget is 0"),
        ((), {"absent": "background"}, "go together"),
        (("ko-dnn", "ko-reviews"), {}, "share a language"),
        (("ko=ko-dnn", "ko=ko-reviews"), {}, "two models for one language"),
    ],
)
def test_settings_that_cannot_work_are_refused_at_the_start(explainer, models, settings, cause):
    with pytest.raises(SettingsError, match=cause):
        explainer(*models, **settings)


def test_stream_equals_one_batch(explainer):
    reviews = random_reviews(20)
    assert list(explainer().stream(iter(reviews))) == explainer().explain(reviews)


def test_distilbert_estimates_and_lrp_agree_with_enumeration():
    texts = [row["text"] for row in rows("aste_14res", "dev") if len(row["text"].split()) == 9][:8]
    reviews = [Review(index, text) for index, text in enumerate(texts)]
    exact, estimated, traced = (
        [np.array(result.words.value) for result in Explainer(settings).explain(reviews)]
        for settings in (
            ExplainSettings(model=(DISTILBERT,), scope="review", **options)
            for options in ({"budget": 64}, {}, {"method": "lrp"})
        )
    )
    assert np.mean(list(map(relative_error, estimated, exact))) <= 0.15
    assert np.mean([np.corrcoef(a, b)[0, 1] for a, b in zip(traced, exact, strict=True)]) >= 0.8
