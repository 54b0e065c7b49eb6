"""The worker's own arithmetic, run over the reviews of one overview."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from itertools import islice

from msgspec.structs import replace

from reviewlens.marked import SENTIMENT_COLOURS, are_sentiments
from reviewlens.stats.mentions import Contribution, identity
from reviewlens.stats.tally import Tally
from reviewlens.stats.totals import Totals, TotalsSettings
from reviewlens.stats.windows import ALL_TIME

BATCH = 5_000
EVERY_KEYWORD = TotalsSettings(top_keywords=2**31, min_support=1, examples=0)


def add_up(contributions: Iterator[Contribution]) -> Totals:
    """The all-time totals of these reviews, of which there is at least one, as if they were one product's."""
    with closing(sqlite3.connect("")) as database:
        tally = Tally(database)
        while batch := [replace(c, product_id=None, window=None) for c in islice(contributions, BATCH)]:
            tally.add(batch)
        (totals,) = tally.totals([(identity(None), ALL_TIME)], EVERY_KEYWORD)
    assert totals is not None
    return totals


def ordered(labels: dict[str, int]) -> list[tuple[str, int]]:
    """Counts by label: sentiments from positive to negative, and classes from the commonest."""
    if are_sentiments(labels):
        return [(label, labels[label]) for label in SENTIMENT_COLOURS if label in labels]
    return sorted(labels.items(), key=lambda each: (-each[1], each[0]))
