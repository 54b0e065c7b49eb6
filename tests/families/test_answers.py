"""Labels and stars as answers, and the fitting of thresholds."""

import itertools

import numpy as np
import pytest

from reviewlens.errors import InputError
from reviewlens.files import Example
from reviewlens.messages import Review
from reviewlens.training.answers import answers_of, task_of
from reviewlens.training.labelled import labelled, table
from reviewlens.training.plan import balancing_weights, hold_out
from reviewlens.training.scores import macro_f1
from reviewlens.training.thresholds import AS_GOOD, label_cuts, sentiment_cuts

BAD, MIDDLING, GOOD = ("negative",), ("neutral",), ("positive",)


def example(label=None, rating=None, labels=None, text="text"):
    return Example(Review(0, text), label, labels, rating)


@pytest.mark.parametrize(
    ("examples", "task"),
    [
        ([example("Positive"), example("부정"), example()], "sentiment"),
        ([example(rating=4)], "sentiment"),
        ([example("0"), example("1")], "multiclass"),
        ([example("positive"), example("refund")], "multiclass"),
        ([example(labels=("joy",)), example(labels=())], "multilabel"),
    ],
)
def test_the_task_follows_the_labels(examples, task):
    assert task_of(examples) == task


@pytest.mark.parametrize(
    ("examples", "answers"),
    [
        ([example(rating=stars) for stars in (1, 2, 3, 4, 5, None)], [BAD, BAD, MIDDLING, GOOD, GOOD, None]),
        ([example(rating=stars) for stars in (4, 5, 6, 7)], [BAD, MIDDLING, MIDDLING, GOOD]),
        ([example("neg", 5), example(None, 3)], [BAD, None]),
        ([example("0"), example("1")], [BAD, GOOD]),
        ([example("-1"), example("0"), example("1")], [BAD, MIDDLING, GOOD]),
    ],
)
def test_sentiment_is_read_from_labels_or_else_from_stars(examples, answers):
    assert answers_of(examples, "sentiment") == answers


@pytest.mark.parametrize("ratings", [(20, 80), (0, 1)])
def test_ratings_that_are_not_stars_are_refused(ratings):
    with pytest.raises(InputError, match="stars out of 5 or 10"):
        answers_of([example(rating=rating) for rating in ratings], "sentiment")


def test_every_class_is_on_both_sides_of_the_split_and_no_text_is():
    file = [example("rare" if number < 2 else "common", text=f"text {number}") for number in range(50)] * 2
    rows, _ = labelled([file], "multiclass", ["en"])
    held = hold_out(rows, 0.1, 0)
    assert held[:50].tolist() == held[50:].tolist()
    assert (held[:2].sum(), held[2:50].sum()) == (1, 5)


def test_classes_weigh_the_same_and_a_small_file_weighs_more_a_row():
    files = [[example("a")] * 80 + [example("b")] * 20, [example("a")] * 4]
    rows, _ = labelled(files, "multiclass", ["en"])
    truth = table(rows.answers, "ab")
    weights = balancing_weights(rows, truth, "multiclass")
    assert weights @ truth == pytest.approx([52, 52])
    assert weights[-1] / weights[0] == pytest.approx(5)


@pytest.mark.parametrize("classes", [[0, 2], [0, 1, 2]])
@pytest.mark.parametrize("seed", range(3))
def test_sentiment_cuts_are_as_good_as_trying_every_pair(seed, classes):
    random = np.random.default_rng(seed)
    answers = random.choice(classes, 40)
    scores, truth = answers + random.normal(0, 0.7, 40), np.eye(3, dtype=bool)[answers]

    def f1(low, high):
        return macro_f1(truth, np.eye(3, dtype=bool)[(scores >= low).astype(int) + (scores > high)])

    cuts = np.sort(scores)[:-1] + 1e-9
    pairs = itertools.combinations_with_replacement(cuts, 2) if 1 in classes else zip(cuts, cuts, strict=True)
    assert f1(*sentiment_cuts(scores, truth)) == pytest.approx(max(f1(*pair) for pair in pairs), abs=AS_GOOD)


def test_label_cuts_separate_what_can_be_separated():
    probabilities = np.array([[0.9, 0.3, 0.25], [0.1, 0.21, 0.05], [0.05, 0.15, 0.8]])
    least, most = label_cuts(probabilities, np.array([[1, 1, 0], [0, 1, 0], [0, 0, 1]], bool))
    assert 0.15 <= least < 0.21
    assert most == 2
