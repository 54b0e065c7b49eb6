from itertools import accumulate, pairwise

import numpy as np

from reviewlens.highlight import smooth
from reviewlens.text import segment


def slow_smooth(clause):
    smoothed = []
    for at, value in enumerate(clause):
        left = max(0, min(at - 1, len(clause) - 3))
        window = clause[left : left + 3]
        smoothed.append((value + (max(window) if max(window) > abs(min(window)) else min(window))) / 2)
    return smoothed


def test_smoothing_equals_the_loop_on_each_clause():
    random = np.random.default_rng(0)
    for _ in range(50):
        texts = ["".join(random.choice(["x ", "x ", "x, ", "x! "], random.integers(12))) for _ in range(4)]
        documents = [segment(text, "en") for text in texts]
        lengths = [length for document in documents for length in document.clause_lengths]
        values = random.integers(-4, 5, sum(lengths)).astype(float)
        clauses = [values[start:end].tolist() for start, end in pairwise([0, *accumulate(lengths)])]
        assert smooth(documents, values).tolist() == [v for clause in clauses for v in slow_smooth(clause)]


def test_a_strong_word_lifts_its_neighbours_but_not_the_next_clause():
    document = segment("It is awful, I said", "en")
    assert smooth([document], np.array([0.0, 0, -4, 0, 0])).tolist() == [-2, -2, -4, 0, 0]


def test_no_words_give_no_values():
    assert smooth([], np.zeros(0)).size == 0
