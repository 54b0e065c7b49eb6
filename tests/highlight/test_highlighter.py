"""The rules alone, on tags and word values that are written into the text."""

import re
from itertools import groupby, pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from reviewlens.errors import SettingsError
from reviewlens.highlight import Highlighter, smooth
from reviewlens.messages import ASPECTS
from reviewlens.models import tags
from reviewlens.settings import ExplainSettings
from reviewlens.text import language_of, segment
from reviewlens.training.tagging.targets import marked_tags
from tests.marking import marked_row, marks_in
from tests.text.unicode import languages, seeded, texts, utf16_slice

VALUE = re.compile(r"/(-?[\d.]*\d)")
THRESHOLD = 0.6


def highlighter(language="en", **settings):
    return Highlighter(language, THRESHOLD, ExplainSettings(**settings))


def valued(written):
    """A document, and its values, from word/value."""
    text = VALUE.sub("", written)
    document = segment(text, language_of(text, None), casual=True)
    at = {len(VALUE.sub("", written[: match.start()])): float(match[1]) for match in VALUE.finditer(written)}
    return document, np.array([at.get(end, 0.0) for end in document.ends])


def by_values(written):
    document, values = valued(written)
    return highlighter(document.language).by_values([document], values, smooth([document], values))[0]


def by_tags(written, smoothed=None, **settings):
    """With a tagger that says just what is marked. By default the values agree with it."""
    row = marked_row(written)
    document = segment(row["text"], language_of(row["text"], None), casual=True)
    table = marked_tags(document, marks_in(row), opinions=True, topics=True)
    smoothed = table[:, tags.PRAISE] - table[:, tags.COMPLAINT] if smoothed is None else np.array(smoothed)
    return highlighter(document.language, **settings).by_tags([document], table, smoothed)[0]


def signed(label, text):
    return {"positive": "+", "negative": "-"}[label] + text


def names(keywords):
    return {signed(k.label, "#" * (k.kind == "topic") + k.keyword) for k in keywords}


def test_each_phrase_gets_its_colour_aspect_and_topic():
    highlights, keywords = by_tags(
        "[Lovely|+picture|screen] screen. The batteries are [not very good|-battery|batteries], and I "
        "[returned it|-overall]."
    )
    assert [(h.text, h.label, h.score, h.aspect, h.topic) for h in highlights] == [
        ("Lovely", "positive", 1, "picture", "screen"),
        ("not very good", "negative", -3, "battery", "battery"),
        ("returned it", "negative", -2, "overall", None),
    ]
    assert names(keywords) == {"+lovely", "+#screen", "-not good", "-#battery", "-return"}


def test_a_phrase_whose_values_lean_the_other_way_is_not_shown():
    written = "[soft|+comfort] [warm|+comfort] [not cheap|-price]"
    highlights, keywords = by_tags(written, [2, -0.1, -3, 1])
    assert [(h.text, h.score) for h in highlights] == [("soft", 2), ("not cheap", -2)]
    assert names(keywords) == {"+soft", "-not cheap"}


def test_a_phrase_never_ends_on_a_word_that_leaves_it_cut_off():
    highlights, _ = by_tags("[My|+overall] [favorite|+overall], but [thin and|-size] [to die for|+taste]")
    assert [highlight.text for highlight in highlights] == ["favorite", "thin", "to die for"]


def test_a_topic_on_both_sides_is_listed_on_both():
    _, keywords = by_tags("The screen is [sharp|+picture|screen] but [dim|-picture|screen].")
    assert {"+#screen", "-#screen"} < names(keywords)


def test_a_topic_is_never_taken_from_another_sentence():
    highlights, _ = by_tags("The lid is [fine|+quality|lid]. [Too loud|-sound|lid].")
    assert [highlight.topic for highlight in highlights] == ["lid", None]


def test_weight_is_the_strongest_mention_over_the_reviews_strongest():
    _, keywords = by_tags("[Good|+overall]. [Perfect|+overall]. [Good|+overall].", [2, 8, 4])
    assert [(k.keyword, k.weight, k.start, k.end) for k in keywords] == [
        ("perfect", 1, 6, 13),
        ("good", 0.5, 15, 19),
    ]


@pytest.mark.parametrize(
    ("written", "phrases", "keywords"),
    [
        ("The old battery is not/-4 good/1.5", ["-is not good"], {"-not good"}),
        ("It is a sturdy/3 lamp", ["+a sturdy lamp"], {"+sturdy", "+#lamp"}),
        ("Superb/6, but wobbly/-3", ["+Superb", "-but wobbly"], {"+superb", "-wobbly"}),
        ("Great/0.1", [], set()),
        ("Awful/3", ["+Awful"], {"+awful"}),  # The model decides, not a lexicon.
        ("품질이 안/-1 좋아요/-4", ["-품질이 안 좋아요"], {"-안 좋다", "-#품질"}),
    ],
)
def test_values_alone_colour_runs_of_words(written, phrases, keywords):
    highlights, found = by_values(written)
    assert [signed(highlight.label, highlight.text) for highlight in highlights] == phrases
    assert names(found) == keywords


def test_a_class_colours_only_the_words_that_support_it():
    document = segment("Card, ugly, refund, spam", "en")
    values = np.array([[3, 0, 0], [-3, -3, 0], [1, 2, 0], [0, 0, 9]], float)
    [(highlights, _)] = highlighter().by_classes([document], values, [("lost", "refund")])
    assert [(h.text, h.label) for h in highlights] == [("Card", "lost"), ("refund", "refund")]


def test_block_list_and_synonyms_match_any_form(tmp_path):
    lists = {"block_list": tmp_path / "block.txt", "synonyms": tmp_path / "synonyms.toml"}
    lists["block_list"].write_text("Batteries  # Not ours.\r\n\r\n최악이에요\r\n", "utf-8-sig")
    lists["synonyms"].write_text(
        'delivery = ["Shipments"]\ngood = ["great"]\n"배송" = ["택배"]\n', "utf-8-sig"
    )
    highlights, keywords = by_tags(
        "The battery life is [great|+battery|battery life]. The shipment was [not great|-delivery|shipment].",
        **lists,
    )
    assert [highlight.topic for highlight in highlights] == [None, "delivery"]
    assert names(keywords) == {"+good", "-not good", "-#delivery"}
    assert names(by_tags("택배가 [최악|-delivery|택배]", **lists)[1]) == {"-#배송"}
    assert by_tags("[최악|-overall]. [좋아요|+overall]", [-9, 3], **lists)[1][0].weight == 1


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
        highlighter(synonyms=tmp_path / "synonyms.toml")


def random_batch(text, language, seed):
    documents = [segment(one + " not good 좋아요", language, casual=True) for one in (text, "", text[::-1])]
    random, words = np.random.default_rng(seed), sum(len(document.words) for document in documents)
    table = tags.word_tags(random.normal(0, 3, (words, tags.COLUMNS)).astype(np.float32), np.ones(words, int))
    return documents, table, smooth(documents, random.normal(0, 3, words))


@seeded
@given(texts, languages, st.integers(0, 2**32))
def test_any_tags_and_values_on_any_text_give_exact_ordered_spans(text, language, seed):
    documents, table, smoothed = random_batch(text, language, seed)
    marker = highlighter(language)
    marked = marker.by_tags(documents, table, smoothed) + marker.by_values(documents, smoothed, smoothed)
    for document, (highlights, keywords) in zip(documents * 2, marked, strict=True):
        for h in highlights:
            assert document.text[h.start : h.end] == h.text
            wide = h.text.encode("utf-16-le", "surrogatepass")
            assert utf16_slice(document.text, h.start_utf16, h.end_utf16) == wide
            assert (h.score > 0) == (h.label == "positive")
            assert h.aspect in (None, *ASPECTS)
            assert h.topic is None or signed(h.label, "#" + h.topic) in names(keywords)
        assert all(one.end <= other.start for one, other in pairwise(highlights))
        assert len(names(keywords)) == len(keywords)
        assert all(k.keyword and 0 < k.weight <= 1 and k.start in document.starts for k in keywords)
        assert not keywords or keywords[0].weight == 1


@seeded
@given(texts, languages, st.integers(0, 2**32))
def test_values_alone_colour_just_the_runs_that_pass_the_threshold(text, language, seed):
    documents, _, smoothed = random_batch(text, language, seed)
    values, expected = iter(smoothed), []
    for document in documents:
        spans = zip(document.starts, document.ends, strict=True)
        for length in document.clause_lengths:
            clause = [(next(spans), next(values)) for _ in range(length)]
            for sign, run in groupby(
                clause, lambda word: int(word[1] > THRESHOLD) - int(word[1] < -THRESHOLD)
            ):
                if sign and (run := list(run)):
                    expected.append(
                        (run[0][0][0], run[-1][0][1], pytest.approx(sum(v for _, v in run), abs=1e-5))
                    )
    marked = highlighter(language).by_values(documents, smoothed, smoothed)
    assert [(h.start, h.end, h.score) for highlights, _ in marked for h in highlights] == expected
