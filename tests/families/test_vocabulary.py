import unicodedata
from itertools import chain

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewlens.models.vocabulary import NOTHING, SPELLINGS, Vocabulary
from reviewlens.text import segment


def read(text, language, spelling, features=None):
    """The features of each word, as the vocabulary gives them back."""
    document = segment(text, language)
    features = features or list(dict.fromkeys(SPELLINGS[spelling].features(document)))
    words = Vocabulary(features, SPELLINGS[spelling]).tokenize([document])
    assert len(words.lengths) == len(document.words)
    parts = np.split(words.ids, np.cumsum(words.lengths)[:-1])
    return [[features[number - 1] for number in part.ravel() if number != NOTHING] for part in parts]


def test_a_word_takes_the_marks_after_it_but_no_tag():
    assert read("Why?! Good<br />fit :)", "en", "words") == [["why", "?!"], ["good"], ["fit", ":)"]]


def test_an_unknown_word_reads_as_nothing():
    assert read("very good", "en", "words", ["good"]) == [[], ["good"]]


def test_stop_tags_go_and_prefixes_stay():
    assert read("배송이 비추천", "ko", "content") == [["배송/NNG"], ["비/XPN", "추천/NNG"]]


def test_a_long_unspaced_word_keeps_its_end():
    text = "가성비디자인색상품질포장상태배송속도전부최악"
    assert {"가성", "최악", "악 "} <= set(chain(*read(text, "ko", "subwords")))


def test_decomposed_hangul_reads_the_same():
    text = "배송이 빨라요"
    assert read(unicodedata.normalize("NFD", text), "ko", "subwords") == read(text, "ko", "subwords")


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    st.text(st.characters() | st.sampled_from("좋아요 안 good.!<>"), max_size=60),
    st.sampled_from(["en", "ko"]),
)
def test_any_text_gives_one_row_a_word(text, language):
    document = segment(text, language)
    for spelling in SPELLINGS.values():
        words = Vocabulary(["good", "좋"], spelling).tokenize([document, document])
        assert len(words.lengths) == 2 * len(document.words)
        assert words.ids.shape == (words.lengths.sum(), spelling.slots)
