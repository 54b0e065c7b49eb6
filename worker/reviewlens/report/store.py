"""The latest result of each id, in a temporary SQLite file, so that memory does not hold them."""

import sqlite3
from collections.abc import Iterable, Iterator
from datetime import tzinfo
from hashlib import blake2b

import msgspec

from reviewlens.messages import ModelRef, Result
from reviewlens.stats.mentions import Contribution, contribution_of
from reviewlens.stats.windows import window_of

TABLE = """CREATE TABLE results (
    id TEXT UNIQUE, product TEXT, label TEXT, status TEXT, digest TEXT,
    shuffle BLOB, contribution BLOB, result BLOB)"""
INDEX = """CREATE INDEX labelled ON results (product, label, shuffle, id) WHERE label IS NOT NULL"""
DELETE = "DELETE FROM results WHERE id = ?"
# One review in two comes from the labels in turn, and the other from each label of each product in turn.
SAMPLE = """
WITH turns AS MATERIALIZED (
    SELECT id, shuffle, product IN (SELECT value FROM json_each(?)) AS featured,
        row_number() OVER (PARTITION BY label ORDER BY shuffle) AS by_label,
        row_number() OVER (PARTITION BY product, label ORDER BY shuffle) AS by_product
    FROM results INDEXED BY labelled WHERE label IS NOT NULL)
SELECT id FROM (
    SELECT id, row_number() OVER (ORDER BY by_label, shuffle) AS place FROM turns
    UNION ALL
    SELECT id, row_number() OVER (ORDER BY by_product, shuffle) FROM turns WHERE featured)
GROUP BY id ORDER BY min(place), id LIMIT ?"""

encode = msgspec.msgpack.Encoder().encode
decode_result = msgspec.msgpack.Decoder(Result).decode
decode_contribution = msgspec.msgpack.Decoder(Contribution).decode


class Store:
    """What it adds up to depends on which results it holds, and never on their order."""

    def __init__(self, results: Iterable[Result], zone: tzinfo, products: Iterable[str]) -> None:
        """Keep the results of `products`, or of all if none is named. A contribution's window is its day."""
        self._database = sqlite3.connect("")
        self._database.execute("PRAGMA journal_mode = OFF")
        self._database.execute(TABLE)
        self.replaced = 0
        wanted = set(products)
        for result in results:
            self.replaced += self._database.execute(DELETE, (str(result.id),)).rowcount
            if not wanted or product_of(result) in wanted:
                self._database.execute("INSERT INTO results VALUES (?,?,?,?,?,?,?,?)", _row(result, zone))
        self._database.execute(INDEX)

    def close(self) -> None:
        self._database.close()

    def products(self) -> list[str | None]:
        """Those with a labelled review, the most reviewed first. None stands for reviews that name none."""
        query = "SELECT product FROM results WHERE label IS NOT NULL GROUP BY 1 ORDER BY count(*) DESC, 1"
        return [product for (product,) in self._database.execute(query)]

    def unlabelled(self) -> list[tuple[str, int]]:
        """How many results of each status have no label."""
        query = "SELECT status, count(*) FROM results WHERE label IS NULL GROUP BY 1 ORDER BY 1"
        return self._database.execute(query).fetchall()

    def contributions(self, product: str | None) -> Iterator[Contribution]:
        """Those of one product's labelled reviews, or with None of every product's."""
        query = "SELECT contribution FROM results WHERE label IS NOT NULL"
        if product is None:
            rows = self._database.execute(query)
        else:
            rows = self._database.execute(f"{query} AND product = ?", (product,))
        return (decode_contribution(blob) for (blob,) in rows)

    def result(self, id: str) -> Result:
        (blob,) = self._database.execute("SELECT result FROM results WHERE id = ?", (id,)).fetchone()
        return decode_result(blob)

    def results(self, model: ModelRef) -> Iterator[Result]:
        """The labelled results of one model."""
        query = "SELECT result FROM results WHERE label IS NOT NULL AND digest = ?"
        return (decode_result(blob) for (blob,) in self._database.execute(query, (model.digest,)))

    def sample(self, featured: list[str], most: int) -> Iterator[Result]:
        """Labelled results in a shuffled order, any start of which covers labels and products evenly."""
        ids = self._database.execute(SAMPLE, (msgspec.json.encode(featured).decode(), most)).fetchall()
        return (self.result(id) for (id,) in ids)


def product_of(result: Result) -> str | None:
    """7 and "7" are one product, as they are one Kafka key."""
    return None if result.product_id is None else str(result.product_id)


def _row(result: Result, zone: tzinfo) -> tuple[object, ...]:
    id, model = str(result.id), result.model
    day = window_of(result.timestamp, "day", zone) if result.timestamp else None
    label, digest = (result.label, model.digest) if model else (None, None)
    shuffle = blake2b(id.encode(), digest_size=8).digest()
    blobs = encode(contribution_of(result, day)), encode(result)
    return id, product_of(result), label, result.status, digest, shuffle, *blobs
