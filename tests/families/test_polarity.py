import numpy as np
import pytest

from reviewlens.arrays import sums
from reviewlens.models.model import Rows
from reviewlens.models.weights import read_weights
from reviewlens.text import segment
from reviewlens.training.polarity import frequency_embedding
from tests.families.models import FEATURES, assert_rows_are_independent, random_model, random_rows
from tests.families.oracles import loop_lrp

UP = np.array([[-1.0, 1.0]])
PLAIN = [1 + FEATURES.index(word) for word in FEATURES if word != "not"]


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    shapes = {
        "polarity": 2 * len(FEATURES) + 2,
        "hidden.weight": (10, 20),
        "hidden.bias": 10,
        "output.weight": (1, 10),
        "output.bias": 1,
    }
    kind = {
        "family": "polarity",
        "task": "sentiment",
        "labels": ("negative", "positive"),
        "polarity": (-1, 1),
    }
    return random_model(tmp_path_factory.mktemp("polarity"), shapes, **kind)


def sentence(ids):
    return Rows(np.column_stack([ids, np.zeros_like(ids)]), np.array([len(ids)]))


def read(model, text):
    words = model.tokenize([segment(text, "en")])
    logits, shares = model.relevance(Rows(words.ids, np.array([len(words.ids)])), UP)
    return logits[0, 1] - logits[0, 0], sums(shares, words.lengths)


@pytest.mark.parametrize("length", [1, 2, 7, 19, 20, 21, 40, 53])
def test_lrp_equals_the_loop_formula_on_every_morpheme(model, length):
    weights = read_weights(model.bundle)
    ids = np.random.default_rng(length).choice(PLAIN, length)
    passes = [
        loop_lrp(weights["polarity"][2 * ids[at : at + 20]].tolist(), weights) for at in range(0, length, 20)
    ]
    relevance = np.concatenate([shares for _, shares in passes])

    logits, shares = model.relevance(sentence(ids), UP)

    assert logits[0] == pytest.approx([0, sum(output for output, _ in passes)], abs=1e-5)
    assert shares == pytest.approx(relevance[:length], abs=1e-5)
    assert shares.sum() + relevance[length:].sum() == pytest.approx(
        logits[0, 1], abs=1e-5
    )  # With the padding's.


def test_a_row_with_no_morphemes_scores_zero(model):
    logits, shares = model.relevance(sentence(np.zeros(0, int)), UP)
    assert logits.tolist() == [[0, 0]]
    assert len(shares) == 0


def test_the_network_runs_on_each_sentence(model):
    first, second = read(model, "The screen is not."), read(model, "Good battery!")
    score, values = read(model, "The screen is not. Good battery!")
    assert score == pytest.approx(first[0] + second[0])
    assert values.tolist() == [*first[1], *second[1]]


def test_a_negated_morpheme_has_an_input_of_its_own(model):
    weights = read_weights(model.bundle)
    entries = [2 * (1 + FEATURES.index("not")), 2 * (1 + FEATURES.index("good")) + 1]
    assert read(model, "not good")[0] == pytest.approx(
        loop_lrp(weights["polarity"][entries], weights)[0], abs=1e-5
    )


def test_a_row_does_not_depend_on_its_batch(model):
    rows = random_rows(np.random.default_rng(0).integers(0, 45, 200).tolist(), 2)
    rows.ids[:, 1] = rows.ids[:, 1] == 0
    assert_rows_are_independent(model, rows)


def test_frequency_embedding_equals_counting_and_leaves_the_own_review_out():
    random = np.random.default_rng(0)
    entries, reviews = random.integers(0, 30, 150), np.sort(random.integers(0, 40, 150))
    votes = random.choice([-2.0, 0, 1], 40)[reviews]

    def ratio(entry, without=None):
        seen = [
            v for e, r, v in zip(entries, reviews, votes, strict=True) if e == entry and r != without and v
        ]
        return sum(seen) / sum(map(abs, seen)) if len(seen) >= 3 and entry > 1 else 0

    table, inputs = frequency_embedding(entries, reviews, votes, 30)
    assert table == pytest.approx([ratio(entry) for entry in range(30)])
    assert inputs == pytest.approx(list(map(ratio, entries, reviews)))
