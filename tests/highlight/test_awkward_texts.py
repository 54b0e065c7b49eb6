"""Texts that have broken other tools, through the explainer and the default models."""

import unicodedata

import pytest

from reviewlens.errors import InputError
from reviewlens.explainer import Explainer
from reviewlens.marked import marked_html
from reviewlens.messages import Review
from reviewlens.settings import ExplainSettings
from tests.text.unicode import utf16_slice

SETTINGS = ExplainSettings(device="cpu", threads=1)


@pytest.fixture(scope="module")
def explainer():
    return Explainer(SETTINGS)


@pytest.fixture(scope="module")
def explain(explainer):
    return explainer.explain_text


def words(result):
    return [result.text[start:end] for start, end in zip(result.words.start, result.words.end, strict=True)]


def colour(result, word):
    """The label of the highlight on the word's last occurrence."""
    at = result.text.rindex(word)
    return next((h.label for h in result.highlights if h.start <= at and at + len(word) <= h.end), None)


def keywords(result):
    return {(keyword.keyword, keyword.kind, keyword.label) for keyword in result.keywords}


@pytest.mark.parametrize(("text", "label"), [("Junk", "negative"), ("굿", "positive")])
def test_one_word_gets_score_minus_base(explain, text, label):
    result = explain(text)
    [sentence] = result.sentences
    assert result.words.value == [pytest.approx(sentence.score - sentence.base, abs=1e-4)]
    assert result.label == colour(result, text) == label


@pytest.mark.parametrize("text", ["", "   ", "!!!", "<br>", "\0", "1234 5678"])
def test_no_words_give_no_sentiment(explain, text):
    result = explain(text)
    assert (result.status, result.label, result.highlights, result.keywords) == ("empty", None, [], [])


def test_the_end_of_a_long_sentence_is_explained_or_the_result_says_not(explain):
    result = explain("fine " * 600 + "but it caught fire")
    if result.status == "partial":
        assert result.covered.end == result.words.end[-1] < len(result.text)
    else:
        assert words(result)[-1] == "fire"
        assert sum(result.words.value[-4:]) < 0


def test_neighbours_order_and_a_restart_change_nothing(explainer):
    short = Review("a", "Not bad at all")
    long = Review("b", "The lid cracked on the second day. Nobody answered my emails. I want my money back.")
    first, _, second = explainer.explain([short, long, short])
    assert first == second == Explainer(SETTINGS).explain([short])[0]
    assert colour(first, "Not bad") == "positive"


def test_a_mixed_review_shows_both_colours(explain):
    result = explain("Terrible battery, lovely screen")
    assert (colour(result, "Terrible"), colour(result, "lovely")) == ("negative", "positive")
    assert {("battery", "topic", "negative"), ("screen", "topic", "positive")} <= keywords(result)


def test_a_mixed_korean_sentence_shows_both_colours(explain):
    result = explain("배송은 빠른데 품질은 별로예요")
    assert {("배송", "topic", "positive"), ("품질", "topic", "negative")} <= keywords(result)


@pytest.mark.parametrize("text", ["I ordered the blue one for my son.", "아들 주려고 지난주에 주문했어요"])
def test_a_sentence_with_no_opinion_shows_none(explain, text):
    assert explain(text).highlights == []


def test_a_tag_is_not_a_word_and_a_page_shows_it_as_text(explain):
    result = explain("size <M & <b>tight</b> <!-- meh")
    assert words(result) == ["size", "M", "tight", "meh"]
    assert "&lt;b&gt;" in marked_html(result)
    assert "&lt;!--" in marked_html(result)
    result = explain("Great.<br /><br />Awful.")
    assert [(h.start, h.text, h.label) for h in result.highlights] == [
        (0, "Great", "positive"),
        (18, "Awful", "negative"),
    ]


def test_each_span_slices_to_its_own_occurrence(explain):
    result = explain("Good.\r\n\r\n  Good? Not good.")
    assert result.words.start == [0, 11, 17, 21]
    first, *_, last = result.highlights
    assert (first.start, first.end, first.label) == (0, 4, "positive")
    assert (last.start, last.end, last.label) == (17, 25, "negative")


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("👨‍👩‍👧 love it", ["👨‍👩‍👧", "love", "it"]),
        ("색 예뻐요❤️ (근데 작아요 :-)", ["색", "예뻐요", "❤️", "근데", "작아요", ":-)"]),
    ],
)
def test_code_points_and_utf16_slice_alike_around_emoji(explain, text, expected):
    result = explain(text)
    assert words(result) == expected
    assert result.highlights
    for h in result.highlights:
        assert (
            text[h.start : h.end]
            == h.text
            == utf16_slice(text, h.start_utf16, h.end_utf16).decode("utf-16-le")
        )


def test_spans_stay_on_words_whose_length_normalising_changes(explain):
    assert words(explain("Hmm…… ﬁne？ İyi")) == ["Hmm", "ﬁne", "İyi"]


@pytest.mark.parametrize("text", [unicodedata.normalize("NFD", "배송이 빨라요"), "  배송이 빨라요"])
def test_decomposed_or_indented_korean_reads_the_same(explain, text):
    result, plain = explain(text), explain("배송이 빨라요")
    assert (result.label, result.words.value, keywords(result)) == (
        "positive",
        plain.words.value,
        keywords(plain),
    )
    assert words(result) == text.split()
    assert [highlight.text for highlight in result.highlights] == text.split()[1:]


def test_nothing_after_a_line_break_is_lost(explain):
    result = explain("1. 배송 빨라요\n 2. 뚜껑 깨졌어요")
    assert words(result) == ["1", "배송", "빨라요", "2", "뚜껑", "깨졌어요"]
    assert [sentence.score > 0 for sentence in result.sentences] == [True, False]
    assert (colour(result, "빨라요"), colour(result, "깨졌어요")) == ("positive", "negative")
    assert ("뚜껑", "topic", "negative") in keywords(result)


@pytest.mark.parametrize(
    ("text", "label", "keyword"),
    [
        ("배송빠르고좋아요", "positive", "좋다"),
        ("완전 불만족", "negative", "불만족"),
        ("비추천", "negative", "비추천"),
    ],
)
def test_korean_needs_no_spaces_and_keeps_its_prefixes(explain, text, label, keyword):
    result = explain(text)
    assert result.label == colour(result, text[-3:]) == label
    assert (keyword, "opinion", label) in keywords(result)


@pytest.mark.parametrize("odd", ["\0", "\ud83d"])
@pytest.mark.parametrize(("before", "after"), [("It is", "terrible"), ("품질이", "최악이에요")])
def test_the_text_after_a_nul_or_a_lone_surrogate_is_read(explain, before, odd, after):
    assert colour(explain(before + odd + after), after) == "negative"


def test_endless_korean_gives_a_result_or_a_clear_refusal(explain):
    with pytest.raises(InputError, match="The limit is"):
        explain("ㅋ" * 100_000)
    for text in "ㅋ" * 50_000, '("좋아요 ' * 3_000:
        result = explain(text)
        assert result.status == "partial" or result.words.end[-1] == len(text.rstrip())


@pytest.mark.parametrize(
    ("text", "language"),
    [("とても良い商品です", "ja"), ("Очень хороший товар", "ru"), ("Das Gerät ist leider kaputt", "de")],
)
def test_another_language_is_not_given_to_the_wrong_model(explain, text, language):
    result = explain(text)
    assert (result.status, result.language, result.label) == ("unsupported_language", language, None)
