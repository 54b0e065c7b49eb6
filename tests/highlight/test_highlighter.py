"""The rules alone, on word values written by hand as word/value."""

import re
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewlens.errors import SettingsError
from reviewlens.highlight import Highlighter, smooth
from reviewlens.models.bundle import Thresholds
from reviewlens.text import language_of, segment
from tests.text.unicode import languages, seeded, texts, utf16_slice

VALUE = re.compile(r"/(-?[\d.]*\d)")


def mark(document, values, highlighter=None, classes=None):
    smoothed = smooth([document], np.array(values, float)).tolist()
    return (highlighter or Highlighter()).mark(
        document, values, smoothed, [], Thresholds(highlight=0.6), classes
    )


def marked(valued, highlighter=None, classes=None):
    text = VALUE.sub("", valued)
    document = segment(text, language_of(text, None))
    at = {len(VALUE.sub("", valued[: match.start()])): float(match[1]) for match in VALUE.finditer(valued)}
    return mark(document, [at.get(end, 0.0) for end in document.ends], highlighter, classes)


def signed(label, text):
    return {"positive": "+", "negative": "-"}[label] + text


def names(keywords):
    return {signed(k.label, "#" * (k.kind == "topic") + k.keyword) for k in keywords}


@pytest.mark.parametrize(
    ("valued", "phrases", "keywords"),
    [
        ("The battery is not/-4 good/1.5", ["-not good"], {"-not good", "-#battery"}),
        ("It isn't/-3 a very good/1 lamp", ["-isn't a very good lamp"], {"-not good", "-#lamp"}),
        ("I would never/-4 recommend/1 it", ["-never recommend"], {"-never recommend"}),
        ("No/3 problems/1 so far", ["+No problems"], {"+no problem"}),
        ("The/2 lids are really sturdy/3 and/2", ["+really sturdy"], {"+sturdy", "+#lid"}),
        (
            "Terrible/-5 battery, lovely/2 screen",
            ["-Terrible battery", "+lovely screen"],
            {"-terrible", "-#battery", "+lovely", "+#screen"},
        ),
        ("The screen on this laptop is great/3", ["+great"], {"+great", "+#screen"}),
        ("I loved/5 the battery life", ["+loved the battery life"], {"+love", "+#battery life"}),
        ("The handle fell/-3 apart/-1", ["-fell apart"], {"-fall apart", "-#handle"}),
        ("It stopped/-4 working/1", ["-stopped working"], {"-stop working"}),
        ("Five/4 stars", ["+Five stars"], {"+five star"}),
        (
            "Fast/1.2 shipping/1, poor/-7 quality",
            ["+Fast shipping", "-poor quality"],
            {"+fast", "+#shipping", "-poor", "-#quality"},
        ),
        ("Superb/6 lamp, so cheap/-1.5", ["+Superb lamp"], {"+superb", "+#lamp"}),
        ("Superb/6 lamp, but wobbly/-3", ["+Superb lamp", "-wobbly"], {"+superb", "+#lamp", "-wobbly"}),
        ("Junk/-4", ["-Junk"], {"-junk"}),
        ("It is soft/0.1 and comfortable/3", ["+soft and comfortable"], {"+comfortable"}),
        ("I bought/1.5 the/1 black/1 one for my/1 son/1", [], set()),
        ("Great/0.1", [], set()),
        ("Awful/3", ["+Awful"], {"+awful"}),  # The model decides, not a lexicon.
        ("품질이 안/-4 좋아요/1", ["-품질이 안 좋아요"], {"-안 좋다", "-#품질"}),
        ("품질이 좋지/1 않아요/-4", ["-품질이 좋지 않아요"], {"-안 좋다", "-#품질"}),
        (
            "배송은 너무 빠른데/2 포장은 최악이에요/-5",
            ["+배송은 너무 빠른데", "-포장은 최악이에요"],
            {"+빠르다", "+#배송", "-최악", "-#포장"},
        ),
        ("맘에/2 들어요/1", ["+맘에 들어요"], {"+마음에 들다"}),
        ("냄새가/-2 나요/-1", ["-냄새가 나요"], {"-냄새 나다", "-#냄새"}),
        ("뚜껑이 깨졌어요/-3", ["-뚜껑이 깨졌어요"], {"-깨지다", "-#뚜껑"}),
        ("배송빠르고/2좋아요/2", ["+배송빠르고좋아요"], {"+빠르다", "+좋다", "+#배송"}),
        ("아 정말로 배송은 not/-4 good/-1", ["-배송은 not good"], {"-not good", "-#배송"}),
        ("강아지가 좋아하네요/3", ["+강아지가 좋아하네요"], {"+좋다", "+#강아지"}),
        ("지루한/-3 영화/-4", ["-지루한 영화"], {"-지루하다", "-#영화"}),
        ("아들 주려고 구매했습니다/4", [], set()),
    ],
)
def test_phrases_and_keywords(valued, phrases, keywords):
    highlights, found = marked(valued)
    assert [signed(highlight.label, highlight.text) for highlight in highlights] == phrases
    assert names(found) == keywords


@pytest.mark.parametrize(
    ("valued", "keyword"),
    [
        ("I love/4 it. He loves/4 it. We LOVED/4 it.", "love"),
        ("Cheap/-3. It is cheaper/-3.", "cheap"),
        ("예뻐요/3. 이쁘네요/3. 예쁩니다/3.", "예쁘다"),
        ("만족/3. 만족해요/3. 만족스럽습니다/3.", "만족"),
    ],
)
def test_forms_of_a_word_are_one_keyword(valued, keyword):
    highlights, keywords = marked(valued)
    assert len(highlights) == valued.count("/")
    assert [found.keyword for found in keywords] == [keyword]


def test_weight_is_the_strongest_mention_over_the_reviews_strongest():
    _, keywords = marked("Good/2. Perfect/8. Good/4.")
    assert [(k.keyword, k.weight, k.start, k.end) for k in keywords] == [
        ("perfect", 1, 6, 13),
        ("good", 0.5, 15, 19),
    ]


def test_a_class_colours_only_the_words_that_support_it():
    highlights, _ = marked("My card/3 is ugly/-3, refund/2 please", classes=["lost"] * 4 + ["refund"] * 2)
    assert [(h.text, h.label) for h in highlights] == [("card", "lost"), ("refund", "refund")]


def test_block_list_and_synonyms_match_any_form(tmp_path):
    block_list, synonyms = tmp_path / "block.txt", tmp_path / "synonyms.toml"
    block_list.write_text("Batteries  # Not ours.\r\n\r\n최악이에요\r\n", "utf-8-sig")
    synonyms.write_text('delivery = ["Shipments"]\ngood = ["great"]\n"배송" = ["택배"]\n', "utf-8-sig")
    highlighter = Highlighter(block_list, synonyms)
    highlights, keywords = marked("The battery life is great/3. The shipment was not/-4 great.", highlighter)
    assert len(highlights) == 2
    assert names(keywords) == {"+good", "-not good", "-#delivery"}
    assert names(marked("택배가 최악/-5", highlighter)[1]) == {"-#배송"}
    assert marked("최악/-9. 좋아요/3", highlighter)[1][0].weight == 1


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot be read"),
        ("배송 = []".encode("cp949"), "not UTF-8"),
        (b"a = [", "must have lines like"),
        (b'delivery = "shipping"', "must have lines like"),
        (b'cost = ["price"]\nvalue = ["prices"]', 'both "cost" and "value"'),
    ],
)
def test_a_bad_synonym_file_names_its_fault(tmp_path, content, message):
    if content:
        (tmp_path / "synonyms.toml").write_bytes(content)
    with pytest.raises(SettingsError, match=message):
        Highlighter(None, tmp_path / "synonyms.toml")


@seeded
@given(texts, languages, st.integers(0, 2**32))
def test_any_values_on_any_text_give_exact_ordered_spans(text, language, seed):
    document = segment(text + " not good 좋아요", language)
    text = document.text
    highlights, keywords = mark(
        document, np.random.default_rng(seed).normal(0, 3, len(document.words)).tolist()
    )
    for h in highlights:
        assert text[h.start : h.end] == h.text
        assert utf16_slice(text, h.start_utf16, h.end_utf16) == h.text.encode("utf-16-le", "surrogatepass")
        assert (h.score > 0) == (h.label == "positive")
        edges = document.words[document.starts.index(h.start)], document.words[document.ends.index(h.end)]
        assert not {word.role for word in edges} & {"function", "determiner", "link", "conjunction"}
    assert all(one.end <= other.start for one, other in pairwise(highlights))
    assert len({(k.keyword, k.kind) for k in keywords}) == len(keywords)
    assert all(k.keyword and 0 < k.weight <= 1 and k.start in document.starts for k in keywords)
    assert not keywords or keywords[0].weight == 1


@pytest.mark.parametrize(("filler", "last"), [("very ", "good"), ("너무 ", "좋아요"), ("not ", "good")])
def test_thousands_of_modifiers_give_one_short_phrase(filler, last):
    [highlight], _ = marked(f"{filler * 9000}{last}/3")
    assert highlight.text.endswith(filler + last)
    assert len(highlight.text) < 50
