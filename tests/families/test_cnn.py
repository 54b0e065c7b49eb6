from dataclasses import replace

import numpy as np
import pytest
import torch

from reviewlens.arrays import edges
from reviewlens.errors import ModelError
from reviewlens.models.bundle import Bundle
from reviewlens.models.cnn import CnnModel, word_matrix
from reviewlens.models.model import Rows
from reviewlens.models.vocabulary import SPELLINGS
from reviewlens.models.weights import read_weights
from reviewlens.pipeline import Pipeline
from reviewlens.settings import ExplainSettings
from reviewlens.text import segment
from reviewlens.training.cnn_designs import Shape
from reviewlens.training.cnn_network import CnnNetwork
from tests.families.models import CPU, FEATURES, assert_rows_are_independent, random_model, random_rows
from tests.families.oracles import autograd_backtracking, loop_cnn_lrp, loop_spread_weights

LENGTHS = [0, 1, 2, 3, 4, 5, 0, 8, 9, 37, 1500, 6]


@pytest.fixture(scope="module", params=["words-1", "words-2", "subwords-1", "subwords-2"])
def model(request, tmp_path_factory):
    spelling, layers = request.param.split("-")
    shapes = {"embedding": (len(FEATURES) + 1, 32), "first.weight": (5, 32, 64), "first.bias": 64}
    if layers == "2":
        shapes |= {"second.weight": (3, 64, 48), "second.bias": 48}
    shapes |= {"output.weight": (48 if layers == "2" else 64, 3), "output.bias": 3}
    kind = {"family": "cnn", "task": "multiclass", "labels": ("a", "b", "c")}
    config = {"spelling": spelling, "word_weight": "sum"}
    return random_model(tmp_path_factory.mktemp("cnn"), shapes, config=config, **kind)


def slots(model):
    return SPELLINGS[model.bundle.manifest.config["spelling"]].slots


def changed(model, **fields):
    return CnnModel(Bundle(model.bundle.folder, replace(model.bundle.manifest, **fields)), CPU)


def assert_close(found, expected):
    np.testing.assert_allclose(found, expected, atol=1e-5 * np.abs(expected).max(initial=1), rtol=1e-4)


def assert_equals_autograd(model, rows):
    weights, bounds = read_weights(model.bundle), edges(rows.lengths)
    directions = np.random.default_rng(0).normal(size=(len(rows.lengths), 3))
    logits, shares = model.relevance(rows, directions)
    _, matrix = model.token_matrix(rows, directions)
    for row, direction in enumerate(directions):
        tokens = slice(bounds[row], bounds[row + 1])
        expected_logits, expected = autograd_backtracking(rows.ids[tokens], direction, weights)
        assert_close(logits[row], expected_logits)
        assert_close(matrix[tokens], expected)
        assert_close(shares[tokens], expected.sum(axis=1))


def test_backtracking_equals_autograd(model):
    assert_equals_autograd(model, random_rows(LENGTHS, slots(model)))


@pytest.mark.parametrize("model", ["words-1", "subwords-1"], indirect=True)
def test_summed_backtracking_is_lrp(model):
    rows, direction = random_rows([25], slots(model)), np.array([1.0, -1, 0])
    assert "lrp" in model.methods
    assert_close(
        model.relevance(rows, direction[None])[1],
        loop_cnn_lrp(rows.ids, direction, read_weights(model.bundle)),
    )


def test_equal_maxima_are_not_counted_twice(model):
    rows = random_rows([40], slots(model))
    rows.ids[:] = rows.ids[0]
    weights, direction = read_weights(model.bundle), np.array([1.0, -1, 0])
    _, expected = autograd_backtracking(rows.ids, direction, weights)
    assert_close(model.relevance(rows, direction[None])[1].sum(), expected.sum())


def test_a_row_does_not_depend_on_its_batch(model):
    lengths = np.random.default_rng(0).choice([0, 1, 1, 2, 3, 5, 9, 30, 300], 120).tolist()
    assert_rows_are_independent(model, random_rows(lengths, slots(model)))


def test_the_network_that_is_trained_is_the_one_that_is_served(model):
    weights = {name: torch.from_numpy(array) for name, array in read_weights(model.bundle).items()}
    kernels = [weights[name] for name in ("first.weight", "second.weight") if name in weights]
    shape = Shape(32, tuple(map(len, kernels)), tuple(k.shape[2] for k in kernels), 0.5, 0.5, 0.5, 0.5)
    network = CnnNetwork(weights["embedding"], shape, 3).eval()
    network.load_state_dict(weights)
    rows = random_rows(LENGTHS, slots(model))
    assert_close(model.logits(rows), network(rows).detach().numpy())


def test_spread_weights_equal_the_loop_equations(model):
    rows, directions = random_rows([30, 0, 12], slots(model)), np.eye(3)
    _, matrix = model.token_matrix(rows, directions)
    spread = changed(model, config=model.bundle.manifest.config | {"word_weight": "spread"})
    expected = loop_spread_weights(matrix[:30]) + loop_spread_weights(matrix[30:])
    assert_close(spread.relevance(rows, directions)[1], np.array(expected))


@pytest.mark.parametrize("scope", ["sentence", "review"])
def test_the_rows_of_the_matrix_sum_to_the_word_values(model, scope):
    model, document = (
        changed(model, scope=scope),
        segment("The screen is very good! Bad battery, a shame.", "en"),
    )
    values = Pipeline(model, "en", ExplainSettings()).explain([document]).attribution.values[:, 0]
    matrix = word_matrix(model, document)
    assert matrix.shape == (9, 32)
    assert_close(matrix.sum(axis=1), values)


def test_the_matrix_of_an_unknown_label_is_refused(model):
    with pytest.raises(ModelError, match="no label 'z'"):
        word_matrix(model, segment("good", "en"), "z")


def test_no_rows_give_no_logits(model):
    assert model.logits(Rows(np.zeros((0, slots(model)), np.int32), np.zeros(0, int))).shape == (0, 3)
