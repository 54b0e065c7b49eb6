"""Small bundles with random weights."""

import numpy as np

from reviewlens.models.bundle import Manifest
from reviewlens.models.load import start_model
from reviewlens.models.model import Rows
from reviewlens.models.runtime import choose_runtime
from reviewlens.models.weights import save_weights
from reviewlens.settings import ExplainSettings

CPU = choose_runtime(ExplainSettings(device="cpu", threads=1))
FEATURES = ["good", "bad", "not", "very", "screen", "battery", "the", "is", "and", "!", "?", "."]


def random_model(folder, shapes, **manifest):
    random = np.random.default_rng(0)
    weights = {name: random.normal(0, 0.4, shape) for name, shape in shapes.items()}
    for table in {"embedding", "polarity"} & set(weights):
        weights[table][: 2 if table == "polarity" else 1] = 0
    return start_model(
        save_weights(folder, Manifest("tiny", languages=("en",), **manifest), FEATURES, weights), CPU
    )


def random_rows(lengths, slots, seed=0):
    ids = np.random.default_rng(seed).integers(0, len(FEATURES) + 1, (sum(lengths), slots), np.int32)
    return Rows(ids, np.array(lengths))


def assert_rows_are_independent(model, rows):
    """Each row alone, and in shuffled batches of every size, gives the very same bits."""
    random = np.random.default_rng(1)
    count = len(rows.lengths)
    directions = random.normal(size=(count, len(model.bundle.manifest.labels)))
    logits, shares = model.relevance(rows, directions)
    for size in [*[1] * 30, *range(2, 20), count]:
        chosen = random.permutation(count)[:size]
        part_logits, part_shares = model.relevance(rows.take(chosen), directions[chosen])
        assert np.array_equal(part_logits, logits[chosen])
        assert np.array_equal(model.logits(rows.take(chosen)), logits[chosen])
        assert np.array_equal(part_shares, Rows(shares, rows.lengths).take(chosen).ids)
