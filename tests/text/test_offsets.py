import unicodedata
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given

from reviewlens.messages import MAX_TEXT_CHARACTERS
from reviewlens.text import language_of, pieces, segment
from reviewlens.text.visible import visible
from tests.data import rows
from tests.text.unicode import check_offsets, languages, seeded, texts


def letters(text):
    return [character for character in text if character.isalnum()]


@seeded
@given(texts, languages)
def test_words_are_ordered_whole_graphemes_of_any_text(text, language):
    document = segment(text, language)
    check_offsets(document)
    check_offsets(document.head(2))
    for word, start, end in zip(document.words, document.starts, document.ends, strict=True):
        assert word.form[0] == visible(text[start:end])[0]
    assert len(pieces(document)) == len(document.words)
    "".join(pieces(document)).encode()  # A tokenizer refuses a lone surrogate.
    assert language_of(text, None).isalpha()


@pytest.mark.parametrize(("name", "language"), [("amazon", "en"), ("naver_shopping", "ko"), ("nsmc", "ko")])
def test_real_reviews_lose_no_letter(name, language):
    for row in rows(name, "train", 400):
        document = segment(row["text"], language)
        check_offsets(document)
        assert letters("".join(word.form for word in document.words)) == letters(visible(row["text"]))


def test_no_character_shifts_the_korean_words_after_it():
    for block in range(0, 0x10000, 0x400):
        text = "".join(f"{chr(code)}  배송 " for code in range(block, block + 0x400))
        document = segment(text, "ko")
        spans = zip(document.words, document.starts, document.ends, strict=True)
        assert [text[start:end] for word, start, end in spans if word.form == "배송"] == ["배송"] * 0x400


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize(
    "unit",
    ["ㅋ", "가", "a", "a-", "1.", "!", "<a ", "&", '("좋아요 ', "\u0301\u0323", "🇰", "👨\u200d", "漢", " "],
)
def test_the_longest_run_of_anything_gives_bounded_words(unit, language):
    text = (unit * MAX_TEXT_CHARACTERS)[: MAX_TEXT_CHARACTERS - 5] + " done"
    document = segment(text, language)
    assert document.words[-1].form == "done"
    assert max(map(len, pieces(document))) < 300
    assert language_of(text, None)


def test_decomposed_hangul_gives_the_same_words():
    text = "배송이 빨라요"
    decomposed = segment(unicodedata.normalize("NFD", text), "ko")
    assert [word.tokens for word in decomposed.words] == [word.tokens for word in segment(text, "ko").words]
    assert (decomposed.starts, decomposed.ends) == ([0, 8], [7, 15])


def test_threads_cut_korean_alike():
    def cut(number):
        document = segment(f"{number}번째 배송이 빨라요 " * 20, "ko")
        return document.ends, [word.tokens for word in document.words]

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(cut, range(100))) == list(map(cut, range(100)))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('"Great," she said (twice).', ['"Great,"', " she", " said", " (twice)."]),
        ("Good.<br /><br />Bad &amp; ugly\0!", ["Good.", " Bad &", " ugly !"]),
        ("cafe\u0301  ﬁne", ["café", " fine"]),
        ("wow" + "!" * 500, ["wow" + "!" * 12]),
    ],
)
def test_pieces_read_as_the_visible_text(text, expected):
    assert pieces(segment(text, "en")) == expected


def test_the_head_of_a_document_takes_no_later_word():
    head = segment("Nice lid, bad box. Never again.", "en").head(3)
    assert pieces(head) == ["Nice", " lid,", " bad"]
    assert (head.sentence_lengths, head.clause_lengths) == ([3], [2, 1])
