"""Scores of predictions. `truth` and `predicted` are (reviews, labels), true where a review has the label."""

import numpy as np

from reviewlens.arrays import BoolArray, FloatArray


def accuracy(truth: BoolArray, predicted: BoolArray) -> float:
    """The share of reviews whose labels are exactly right."""
    return float((truth == predicted).all(axis=1).mean())


def micro_f1(truth: BoolArray, predicted: BoolArray) -> float:
    return float(2 * (truth & predicted).sum() / max(truth.sum() + predicted.sum(), 1))


def label_f1(truth: BoolArray, predicted: BoolArray) -> FloatArray:
    """(labels,)"""
    scores: FloatArray = 2 * (truth & predicted).sum(0) / np.maximum(truth.sum(0) + predicted.sum(0), 1)
    return scores


def macro_f1(truth: BoolArray, predicted: BoolArray) -> float:
    """The mean F1 of the labels that some review really has."""
    return float(label_f1(truth, predicted)[truth.any(axis=0)].mean())
