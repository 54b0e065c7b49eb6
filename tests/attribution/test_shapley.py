import numpy as np
import pytest

from reviewlens.attribution.plans import every_coalition
from reviewlens.attribution.prior import Prior
from reviewlens.attribution.shapley import coalition_count, coalitions_for, shapley_values
from reviewlens.settings import DEFAULT_BUDGET
from tests.data import data_path
from tests.oracles import relative_error, shapley_by_definition


def looked_up(table, budget):
    """The estimate for a game that is given as a payoff for every bit pattern."""
    words = len(table).bit_length() - 1
    coalitions = coalitions_for(words, int(coalition_count(np.array([words]), budget)[0]))
    return shapley_values(coalitions, table[coalitions @ (1 << np.arange(words))])


def by_definition(table):
    return shapley_by_definition(
        lambda players: table[sum(1 << p for p in players)], len(table).bit_length() - 1
    )


@pytest.mark.parametrize("words", range(1, 8))
def test_budget_that_covers_every_coalition_is_exact(words):
    table = np.random.default_rng(words).normal(size=2**words)
    np.testing.assert_allclose(looked_up(table, 2**words), by_definition(table), atol=1e-12)


def test_closed_form_equals_the_shapley_values_of_the_covariance():
    prior, coalitions = Prior(np.array([0.2, 3.0, 0.7, 1.1, 0.05]), 0.8, 0.01, 0.5), every_coalition(5)
    expected = [by_definition(row) for row in prior.covariance(coalitions, coalitions)]
    np.testing.assert_allclose(prior.value_covariance(coalitions), expected, atol=1e-9)


@pytest.mark.parametrize("words", [2, 3, 5, 6, 11, 12, 23, 64, 130])
@pytest.mark.parametrize("budget", [1, 2, DEFAULT_BUDGET])
def test_plan_keeps_to_the_budget_and_values_add_up(words, budget):
    count = int(coalition_count(np.array([words]), budget)[0])
    coalitions = coalitions_for(words, count)
    assert len(np.unique(coalitions, axis=0)) == count <= budget * words
    assert not coalitions[0].any() and coalitions[-1].all()
    payoffs = np.random.default_rng(words).normal(size=count)
    assert shapley_values(coalitions, payoffs).sum() == pytest.approx(payoffs[-1] - payoffs[0])


@pytest.mark.parametrize("words", [9, 30, 130])
def test_additive_game_is_recovered(words):
    effects = np.random.default_rng(words).normal(size=words)
    coalitions = coalitions_for(words, DEFAULT_BUDGET * words)
    assert relative_error(shapley_values(coalitions, 3 + coalitions @ effects), effects) < 0.05


def test_constant_game_gives_zeros():
    assert not looked_up(np.full(2**10, 2.5), 4).any()


@pytest.mark.parametrize("kind", ["delete", "mask"])
def test_default_budget_is_within_015_of_enumeration_on_real_games(kind):
    games = np.load(data_path("shapley_games", "games.npz"))
    tables = [
        np.diff(games[name].astype(float))[:, 0]
        for name in games
        if name.startswith(kind) and "logits" in name
    ]
    errors = [
        relative_error(looked_up(table, DEFAULT_BUDGET), looked_up(table, len(table))) for table in tables
    ]
    assert np.mean(errors) <= 0.15
