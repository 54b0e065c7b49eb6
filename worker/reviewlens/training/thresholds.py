"""Fitting each kind of threshold."""

import numpy as np

from reviewlens.arrays import BoolArray, FloatArray
from reviewlens.training.scores import micro_f1

CANDIDATES = 400
AS_GOOD = 0.003  # Of macro F1. The very best cut on a sample owes much to luck.
MOST_LABELS = 10
LEAST_HIGHLIGHT = 0.01  # A word worth nothing stays plain, however few words have a value.


def sentiment_cuts(scores: FloatArray, truth: BoolArray) -> tuple[float, float]:
    """The cuts below and above neutral with the best macro F1. They are equal if no review is neutral.

    The columns of `truth` are negative, neutral and positive. Among cuts that are as good, the middle wins.
    """
    marks = np.unique(np.quantile(scores, np.linspace(0, 1, CANDIDATES), method="nearest"))
    cuts = (marks[:-1] + marks[1:]) / 2 if len(marks) > 1 else marks
    below = np.array([truth[scores < cut].sum(axis=0) for cut in cuts])  # (cuts, classes)
    low, high = np.triu_indices(len(cuts)) if truth[:, 1].any() else np.diag_indices(len(cuts))
    totals = truth.sum(axis=0)
    confusion = np.stack([below[low], below[high] - below[low], totals - below[high]], axis=1)
    f1 = (2 * confusion.diagonal(0, 1, 2) / np.maximum(confusion.sum(axis=2) + totals, 1)).sum(axis=1)
    tied = np.flatnonzero(f1 >= f1.max() - AS_GOOD * np.count_nonzero(totals))
    best = tied[len(tied) // 2]
    return float(cuts[low[best]]), float(cuts[high[best]])


def label_cuts(probabilities: FloatArray, truth: BoolArray) -> tuple[float, int]:
    """The least probability and the most labels a review that give the best micro F1."""
    ranks = np.argsort(-probabilities, axis=1, kind="stable").argsort(axis=1)
    most = min(max(int(truth.sum(axis=1).max()), 1), MOST_LABELS)
    choices = [(percent / 100, count) for count in range(most, 0, -1) for percent in range(2, 100, 2)]
    choices.sort(key=lambda choice: abs(choice[0] - 0.5))  # Of equals, the first wins.
    return max(choices, key=lambda cut: micro_f1(truth, (probabilities > cut[0]) & (ranks < cut[1])))


def highlight_cut(strengths: FloatArray, share: float) -> float:
    """The strength that `share` of the words pass."""
    return max(float(np.quantile(strengths, 1 - share)), LEAST_HIGHLIGHT)
