"""Keyword totals as a table."""

from collections.abc import Sequence

from rich import box
from rich.table import Table
from rich.text import Text

from reviewlens.stats.totals import KeywordTotal, Totals
from reviewlens.terminal import SIGNS, labelled, plain

PRODUCTS, KEYWORDS = 10, 6


def keyword_table(totals: Sequence[Totals]) -> Table:
    """The all-time totals of the products with the most reviews."""
    products = [one for one in totals if one.window == "all"]
    products.sort(key=lambda one: (-one.reviews, str(one.product_id)))
    table = Table(title="Keyword totals: reviews for (+) and against (-)", box=box.SIMPLE_HEAD, leading=1)
    if len(products) > PRODUCTS:
        table.caption = f"The {PRODUCTS} most reviewed of {len(products):,} products"
    for heading in ("product", "reviews", "topics", "opinions"):
        table.add_column(heading, overflow="fold")
    for one in products[:PRODUCTS]:
        table.add_row(
            plain("(none)" if one.product_id is None else one.product_id),
            Text.assemble(f"{one.reviews:,} ", _counts(one.labels)),
            _keywords([keyword for keyword in one.keywords if keyword.kind == "topic"]),
            _keywords([keyword for keyword in one.keywords if keyword.kind == "opinion"]),
        )
    return table


def _keywords(keywords: list[KeywordTotal]) -> Text:
    lines = (Text.assemble(plain(one.keyword), " ", _counts(one.labels)) for one in keywords[:KEYWORDS])
    return Text("\n").join(lines)


def _counts(labels: dict[str, int]) -> Text:
    counts = sorted(labels.items(), key=lambda pair: (pair[0] not in SIGNS, -pair[1]))
    return Text(" ").join(labelled(f"{SIGNS.get(label, f'{label}:')}{n}", label) for label, n in counts if n)
