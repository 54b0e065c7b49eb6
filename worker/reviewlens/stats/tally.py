"""The sums behind the totals, in SQLite.

A whole batch goes in, and comes out, as one JSON value. Python takes the GIL back after every row that it
binds or reads, and beside a busy explainer each of those waits for a thread switch.
"""

import sqlite3
from collections import Counter
from collections.abc import Sequence
from typing import Any

import msgspec
import orjson

from reviewlens.messages import ModelRef
from reviewlens.stats.mentions import WEIGHT_UNIT, Contribution, identity
from reviewlens.stats.totals import KeywordTotal, ModelShare, Totals, TotalsSettings
from reviewlens.stats.windows import ALL_TIME

Group = tuple[str, str]  # A product's identity, and a window.

# A review may have a keyword under several labels. Each after the strongest is also counted out under this
# label, so that the sum over a keyword's labels is still its distinct reviews.
REPEAT = ""

TABLES = (
    """CREATE TABLE IF NOT EXISTS reviews (
        product, period, label, model, digest, numeric, reviews,
        PRIMARY KEY (product, period, label, model, digest, numeric)) WITHOUT ROWID""",
    """CREATE TABLE IF NOT EXISTS keywords (
        product, period, kind, keyword, label, reviews, weight,
        PRIMARY KEY (product, period, kind, keyword, label)) WITHOUT ROWID""",
    # In the order in which examples are chosen: the latest window first, then the strongest.
    """CREATE TABLE IF NOT EXISTS spans (
        product, kind, keyword, period, weight, id, start, stop,
        PRIMARY KEY (product, kind, keyword, period DESC, weight DESC, id)) WITHOUT ROWID""",
)


def json_rows(columns: int) -> str:
    """A SELECT over the statement's parameter, which is a JSON array of rows."""
    picks = ", ".join(f"json_extract(value, '$[{column}]')" for column in range(columns))
    return f"SELECT {picks} FROM json_each(?) WHERE true"


def run_on_rows(database: sqlite3.Connection, statement: str, rows: Sequence[object]) -> None:
    if rows:
        database.execute(statement, (orjson.dumps(rows).decode(),))


ADD_REVIEWS = f"""INSERT INTO reviews {json_rows(7)}
    ON CONFLICT DO UPDATE SET reviews = reviews + excluded.reviews"""
ADD_KEYWORDS = f"""INSERT INTO keywords {json_rows(7)}
    ON CONFLICT DO UPDATE SET reviews = reviews + excluded.reviews, weight = weight + excluded.weight"""
ADD_SPANS = f"INSERT OR IGNORE INTO spans {json_rows(8)}"
DROP_REVIEWS = f"DELETE FROM reviews WHERE reviews = 0 AND (product, period) IN ({json_rows(2)})"
DROP_KEYWORDS = f"""DELETE FROM keywords
    WHERE reviews = 0 AND (product, period, kind, keyword) IN ({json_rows(4)})"""
DROP_SPANS = f"DELETE FROM spans WHERE (product, kind, keyword, period, weight, id) IN ({json_rows(6)})"

TOP_KEYWORDS = """SELECT * FROM (
    SELECT kind, keyword, sum(reviews) AS support, sum(weight) AS mass FROM keywords
    WHERE product = g.product AND period = g.period AND kind = '{}'
    GROUP BY keyword HAVING support >= :min_support
    ORDER BY support DESC, mass DESC, keyword LIMIT :top_keywords)"""
TOTALS = f"""
WITH g(product, period, earliest, latest) AS MATERIALIZED ({json_rows(4).replace("?", ":groups")})
SELECT json_group_array(json_array(
    (SELECT json_group_array(json_array(label, model, digest, numeric, reviews))
        FROM reviews WHERE product = g.product AND period = g.period),
    (SELECT json_group_array(json_object(
        'keyword', keyword, 'kind', kind, 'reviews', support,
        'weight', (mass / support) / {WEIGHT_UNIT}.0,
        'labels', (SELECT json_group_object(label, reviews) FROM keywords
            WHERE product = g.product AND period = g.period AND kind = k.kind AND keyword = k.keyword
                AND label != '{REPEAT}'),
        'examples', (SELECT json_group_array(json_object('id', json(id), 'start', start, 'end', stop)) FROM (
            SELECT id, start, stop FROM spans
            WHERE product = g.product AND kind = k.kind AND keyword = k.keyword
                AND period BETWEEN g.earliest AND g.latest
            ORDER BY period DESC, weight DESC, id LIMIT :examples))))
        FROM ({TOP_KEYWORDS.format("opinion")} UNION ALL {TOP_KEYWORDS.format("topic")}) AS k)
)) FROM g"""

Counts = list[tuple[str, str, str, int, int]]
decode_totals = msgspec.json.Decoder(list[tuple[Counts, list[KeywordTotal]]]).decode


class Tally:
    """Sums of contributions for each product and window. The caller owns the database's transactions."""

    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        for table in TABLES:
            database.execute(table)

    def add(self, contributions: Sequence[Contribution]) -> set[Group]:
        """Count these in, and say which totals change. An id may be in a product only once at a time."""
        reviews, keywords, spans = _rows(contributions, 1)
        self._run((ADD_REVIEWS, reviews), (ADD_KEYWORDS, keywords), (ADD_SPANS, spans))
        return {row[:2] for row in reviews}

    def remove(self, contributions: Sequence[Contribution]) -> set[Group]:
        """Undo `add`, exactly."""
        reviews, keywords, spans = _rows(contributions, -1)
        self._run((ADD_REVIEWS, reviews), (ADD_KEYWORDS, keywords))
        self._run((DROP_REVIEWS, reviews), (DROP_KEYWORDS, keywords), (DROP_SPANS, spans))
        return {row[:2] for row in reviews}

    def totals(self, groups: Sequence[Group], settings: TotalsSettings) -> list[Totals | None]:
        """The current value of each group: None for one that has no reviews."""
        ranges = [
            (product, window, *(("", "~") if window == ALL_TIME else (window, window)))
            for product, window in groups
        ]
        parameters = {"groups": orjson.dumps(ranges).decode(), **vars(settings)}
        (found,) = self._database.execute(TOTALS, parameters).fetchone()
        return [
            _totals(group, counts, keywords) if counts else None
            for group, (counts, keywords) in zip(groups, decode_totals(found), strict=True)
        ]

    def _run(self, *steps: tuple[str, Sequence[object]]) -> None:
        for statement, rows in steps:
            run_on_rows(self._database, statement, rows)


def _rows(contributions: Sequence[Contribution], sign: int) -> tuple[list[Any], list[Any], list[Any]]:
    """Rows for the tables of reviews, keywords and spans."""
    reviews: Counter[tuple[object, ...]] = Counter()
    keywords: dict[tuple[str, ...], list[Any]] = {}
    spans = []
    for review in contributions:
        if review.label is None or review.model is None:
            continue
        product, id = identity(review.product_id), orjson.dumps(review.id).decode()
        numeric = isinstance(review.product_id, int)
        counted, seen = [], set()
        for keyword, kind, label, weight, start, end in sorted(review.keywords, key=lambda k: -k[3]):
            counted.append((kind, keyword, label, sign, sign * weight))
            if (keyword, kind) in seen:
                counted.append((kind, keyword, REPEAT, -sign, -sign * weight))
            else:
                seen.add((keyword, kind))
                spans.append((product, kind, keyword, review.window or "", weight, id, start, end))
        for window in (ALL_TIME, review.window) if review.window else (ALL_TIME,):
            reviews[product, window, review.label, review.model.name, review.model.digest, numeric] += sign
            for kind, keyword, label, count, weight in counted:
                key = (product, window, kind, keyword, label)
                if row := keywords.get(key):
                    row[5] += count
                    row[6] += weight
                else:
                    keywords[key] = [*key, count, weight]
    return [(*key, count) for key, count in reviews.items()], list(keywords.values()), spans


def _totals(group: Group, counts: Counts, keywords: list[KeywordTotal]) -> Totals:
    labels: Counter[str] = Counter()
    models: Counter[tuple[str, str]] = Counter()
    for label, name, digest, _, reviews in counts:
        labels[label] += reviews
        models[name, digest] += reviews
    product = orjson.loads(group[0])
    return Totals(
        schema=1,
        product_id=int(product) if any(numeric for *_, numeric, _ in counts) else product,
        window=group[1],
        reviews=labels.total(),
        labels=dict(labels),
        keywords=sorted(keywords, key=lambda k: (-k.reviews, -k.weight, k.keyword, k.kind)),
        model=ModelRef(*next(iter(models))) if len(models) == 1 else None,
        models=[ModelShare(name, digest, reviews) for (name, digest), reviews in sorted(models.items())],
    )
