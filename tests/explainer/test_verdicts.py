import numpy as np

from reviewlens.models.description import describe
from reviewlens.verdicts import Judge


def labels(names, *logits):
    manifest = describe(
        "model", "transformer", {"id2label": dict(zip("01234", names, strict=False))}, len(names), ()
    )
    return Judge(manifest).decide(np.array(logits)).labels


def test_star_model_is_labelled_by_its_score_alone():
    stars = ["1 star", "2 stars", "3 stars", "4 stars", "5 stars"]
    found = labels(stars, [0, 0, 9, 2, 0], [2, 0, 9, 0, 0], [0, 0, 0, 0.1, 0])
    assert found == ["positive", "negative", "neutral"]


def test_neutral_label_wins_when_it_is_likelier_than_not():
    assert labels(["negative", "neutral", "positive"], [0, 5, 2], [0, 1, 2]) == ["neutral", "positive"]
