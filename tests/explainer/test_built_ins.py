"""The default models, read as a shopper would read them. None of these sentences was trained on."""

import pytest

from reviewlens import Explainer, ExplainSettings, Review
from reviewlens.models import hub
from reviewlens.models.load import BUILTIN, TAGGERS
from tests.data import rows
from tests.families.commands import lines, write
from tests.oracles import DISTILBERT


@pytest.fixture(scope="module", params=[None, "lrp"])
def explain(request):
    return Explainer(ExplainSettings(device="cpu", threads=1, method=request.param)).explain_text


def shown(result):
    return [({"positive": "+", "negative": "-"}[h.label], h.topic, h.aspect) for h in result.highlights]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "The blazer is gorgeous, but the price is too high.",
            [("+", "blazer", "look"), ("-", "price", "price")],
        ),
        ("The zipper snapped after two days.", [("-", "zipper", "durability")]),
        ("It leaves no bitter aftertaste.", [("+", None, "taste")]),
        ("My old Bosch was wonderful. This motor is far too loud.", [("-", "motor", "sound")]),
        ("Jessica was very rude to me.", [("-", None, "service")]),
        ("배송은 빨랐는데 사이즈가 너무 작네요", [("+", "배송", "delivery"), ("-", "사이즈", "size")]),
        ("소음이 전혀 없네요", [("+", "소음", "sound")]),
    ],
)
def test_opinions_get_their_colour_topic_and_aspect(explain, text, expected):
    assert shown(explain(text)) == expected


@pytest.mark.parametrize(
    "text", ["We picked the green one last Friday.", "지난 금요일에 초록색으로 주문했습니다"]
)
def test_a_plain_fact_is_neutral(explain, text):
    result = explain(text)
    assert (result.label, result.highlights) == ("neutral", [])


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize(("text", "label"), [("🥰🥰", "positive"), ("👎🏽", "negative"), ("🤮", "negative")])
def test_emoji_carry_sentiment_alone(explain, text, label, language):
    result = explain(text, language)
    assert (result.label, [(h.text, h.label) for h in result.highlights]) == (label, [(text, label)])


@pytest.mark.parametrize(
    ("written", "plain"),
    [("It isnt goooood", "It isn't good"), ("It isn´t bad", "It isn't bad"), ("I looooove it", "I love it")],
)
def test_casual_spellings_give_their_plain_forms_results(explain, written, plain):
    one, other = explain(written), explain(plain)
    assert (one.score, one.words.value) == (other.score, other.words.value)
    assert [k.keyword for k in one.keywords] == [k.keyword for k in other.keywords] != []


def test_a_topic_that_is_praised_and_criticised_is_on_both_sides(explain):
    result = explain("The fabric is beautiful. Sadly the fabric is also itchy.")
    assert {k.label for k in result.keywords if k.keyword == "fabric"} == {"positive", "negative"}


def test_text_with_no_letters_loads_no_model():
    explainer = Explainer()
    results = explainer.explain([Review(0, "1234 5678 " * 4000), Review(1, "$5.99 !!!")])
    assert ({result.status for result in results}, explainer.pipelines.loaded) == ({"empty"}, {})


def test_the_defaults_are_small_and_need_no_download(tmp_path, monkeypatch):
    monkeypatch.setattr(hub, "download", pytest.fail)
    Explainer(ExplainSettings(cache_dir=tmp_path)).warm_up()
    for name in TAGGERS.values():
        assert sum(path.stat().st_size for path in (BUILTIN / name).iterdir()) < 25e6


def test_another_model_borrows_the_tagger_unless_values_are_asked_for():
    text, settings = "The zipper is flimsy.", {"model": (DISTILBERT,), "device": "cpu"}
    tagged, plain = (
        Explainer(ExplainSettings(**settings, phrases=phrases)).explain_text(text)
        for phrases in ("tagger", "values")
    )
    assert (tagged.score, tagged.words) == (plain.score, plain.words)
    assert (shown(tagged), tagged.highlights[0].score) == (
        [("-", "zipper", "quality")],
        tagged.words.smoothed[3],
    )
    assert {highlight.aspect for highlight in plain.highlights} == {None}


@pytest.mark.parametrize(
    ("name", "least", "opposite"),
    [
        ("marked_en", {"words": 0.65, "topics": 0.65, "aspects": 0.72}, 0.04),
        ("marked_ko", {"words": 0.8, "topics": 0.73, "aspects": 0.69}, 0.035),
    ],
)
def test_highlights_keep_their_agreement_with_marks(tmp_path, name, least, opposite):
    file = write(tmp_path / "rows.jsonl", rows(name, "dev"))
    marks = lines("evaluate", file, "--method", "lrp", "--sample", "0")[0]["marks"]
    assert all(marks[figure] >= floor for figure, floor in least.items()), marks
    assert marks["opposite"] <= opposite
