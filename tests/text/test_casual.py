from itertools import pairwise

import pytest
from hypothesis import given

from reviewlens.text import is_legible, language_of, pieces, segment
from tests.text.unicode import languages, seeded, texts


def casual(text):
    return segment(text, language_of(text, None), casual=True)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("👍👍👍", ["👍👍👍"]),
        ("👍🏽👎 ok", ["👍🏽", "👎", "ok"]),
        ("I ❤️ it", ["I", "❤️", "it"]),
        ("★★☆☆☆ meh :(", ["★★☆☆☆", "meh", ":("]),
        ("Got it&#128525;", ["Got", "it", "&#128525;"]),
        ("size (see note 3:) ™ 2<3", ["size", "see", "note", "3", "2", "3"]),
        ("받았어요😡최악", ["받았어요", "😡", "최악"]),
    ],
)
def test_emoji_emoticons_and_stars_are_words(text, words):
    document = casual(text)
    assert [text[start:end] for start, end in zip(document.starts, document.ends, strict=True)] == words


@pytest.mark.parametrize(
    ("written", "plain"),
    [
        ("sooooo goooood", "so good"),
        ("I LOOOOVE it", "I LOVE it"),
        *[(f"It {negation} bad", "It isn't bad") for negation in ("isnt", "isn´t", "isn’t", "isn`t")],
        ("Dont buy", "Don't buy"),
        ("👍👍👍", "👍"),
        ("Thanks :-)", "Thanks 🙂"),
    ],
)
def test_casual_spellings_read_as_their_plain_forms(written, plain):
    assert pieces(casual(written)) == pieces(casual(plain))


def test_letters_that_are_not_stretched_stay():
    assert "".join(pieces(casual("AAA batteries, size XXXL, www"))) == "AAA batteries, size XXXL, www"


@pytest.mark.parametrize(
    ("text", "legible"),
    [
        ("12345 678", False),
        ("$9.99 !!!", False),
        ("2026/10", False),
        ("10/10", True),
        ("👎", True),
        ("a", True),
    ],
)
def test_only_letters_emoji_and_scores_are_worth_reading(text, legible):
    assert is_legible(casual(text)) == legible


@seeded
@given(texts, languages)
def test_any_text_gives_ordered_words_that_its_sentences_cover(text, language):
    document = segment(text, language, casual=True)
    bounds = [edge for span in zip(document.starts, document.ends, strict=True) for edge in span]
    assert document.text == text
    assert all(one <= other for one, other in pairwise([0, *bounds, len(text)]))
    assert sum(document.sentence_lengths) == sum(document.clause_lengths) == len(document.words)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("La talla es pequeña y llegó tarde.", "es"),
        ("no lo recomiendo", "es"),
        ("Leider kaputt angekommen", "de"),
        ("Das war ein Fehlkauf.<br />Nie wieder!", "de"),
        ("Ne fonctionne pas", "fr"),
        ("Molto bello e comodo", "it"),
        ("Não gostei", "pt"),
        *[
            (text, "en")
            for text in ("ok", "meh", "Yum yum", "Lavazza", "da bomb", "sux", "Great crème brûlée")
        ],
        ("The dulce de leche tastes like home", "en"),
    ],
)
def test_undeclared_latin_text_is_recognised_and_short_english_stays_english(text, language):
    assert language_of(text, None) == language
    assert language_of(text, "en") == "en"
