import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from reviewlens.arrays import sums
from reviewlens.attribution.passages import cut
from reviewlens.attribution.tracing import completed
from reviewlens.models.model import Rows


def words_of(token_counts):
    return Rows(np.arange(sum(token_counts)), np.array(token_counts))


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.lists(st.integers(0, 9), min_size=1, max_size=40), min_size=1, max_size=5), st.integers(1, 12)
)
def test_parts_fit_and_keep_every_word_in_its_stretch(stretches, max_words):
    words, lengths = (
        words_of([n for stretch in stretches for n in stretch]),
        np.array(list(map(len, stretches))),
    )
    passages = cut(words, lengths, max_words, 9, lambda: words.lengths == 3)
    assert (
        passages.lengths.min() >= 1
        and passages.lengths.max() <= max_words
        and passages.rows.lengths.max() <= 9
    )
    assert np.array_equal(np.bincount(passages.parents, passages.lengths), lengths)


def test_long_stretch_is_cut_where_the_text_pauses():
    passages = cut(words_of([1] * 50), np.array([50]), 40, 510, lambda: np.arange(50) == 18)
    assert passages.lengths.tolist() == [18, 32]


def test_completed_values_add_up_and_keep_their_signs():
    values, lengths = np.array([1.0, -0.5, 0.2, 0.0, 0.0]), np.array([3, 2])
    filled = completed(values, lengths, np.array([3.0, -1.0]))
    np.testing.assert_allclose(sums(filled, lengths), [3, -1])
    assert np.sign(filled).tolist() == [1, -1, 1, -1, -1]
