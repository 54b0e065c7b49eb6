"""Everything that a report shows, as the data that its page reads."""

import sqlite3
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Literal

from reviewlens.errors import InputError, ReviewlensError
from reviewlens.marked import GREY, SENTIMENT_COLOURS, are_sentiments, colours
from reviewlens.messages import NEGATIVE, POSITIVE, Result
from reviewlens.report.overview import Overview, overview
from reviewlens.report.pages import ReviewPage, review_pages
from reviewlens.report.ranking import TOP, WEIGHT_STEPS
from reviewlens.report.settings import ReportSettings
from reviewlens.report.store import Store
from reviewlens.report.summary import listed, plural
from reviewlens.report.totals import add_up, ordered
from reviewlens.stats.totals import Totals

MAX_NAMED_MODELS = 10


@dataclass(frozen=True)
class Content:
    """The first overview covers every review. `notes` say what is counted, and what is left out."""

    title: str
    sentiment: bool
    colours: list[tuple[str, str]]
    overviews: list[Overview]
    reviews: list[ReviewPage]
    notes: list[str]
    top: int = TOP
    weight_step: float = 1 / WEIGHT_STEPS
    grey: str = GREY
    poles: tuple[str, str] = (SENTIMENT_COLOURS[NEGATIVE], SENTIMENT_COLOURS[POSITIVE])
    format: Literal[1] = 1


def gather(results: Iterable[Result], settings: ReportSettings) -> Content:
    """Work out the report. A later result with the same id replaces an earlier one."""
    try:
        with closing(Store(results, settings.zone, settings.product)) as store:
            return _content(store, settings)
    except sqlite3.OperationalError as error:
        raise ReviewlensError(
            f"The results cannot be kept in a temporary file: {error}. Set TMPDIR to a folder with room."
        ) from error


def _content(store: Store, settings: ReportSettings) -> Content:
    products = store.products()
    if missing := sorted(set(settings.product) - set(products)):
        raise InputError(f"No labelled result has the product {listed([repr(each) for each in missing])}.")
    if not products:
        raise InputError("There is nothing to report: no result has a label.")
    named = [product for product in products if product is not None]
    featured = named[: settings.max_products] if len(products) > 1 else []
    if len(products) == 1:
        name = f"Product {named[0]}" if named else "All reviews"
    else:
        name = "Chosen products" if settings.product else "All products"

    whole = add_up(store.contributions(None))
    pages = sorted(review_pages(store, featured, whole, settings), key=lambda page: -abs(page.score))
    sampled = {page.id for page in pages}
    overviews = [overview(store, None, name, whole, whole, sampled)]
    for product in featured:
        totals = add_up(store.contributions(product))
        overviews.append(overview(store, product, f"Product {product}", totals, whole, sampled))

    notes = list(_counted(store, whole, settings))
    if len(featured) < len(named) and len(products) > 1:
        notes.append(
            f"The {len(featured):,} most reviewed of {plural(len(named), 'product')} have an overview of "
            "their own. For another, use --product or --max-products."
        )
    notes += _sampled(pages, whole)
    sentiment = are_sentiments(whole.labels)
    labels = SENTIMENT_COLOURS if sentiment else [label for label, _ in ordered(whole.labels)]
    return Content(settings.title, sentiment, list(colours(labels).items()), overviews, pages, notes)


def _counted(store: Store, whole: Totals, settings: ReportSettings) -> Iterator[str]:
    models = [f"{m.name} ({m.digest}) for {m.reviews:,}" for m in whole.models[:MAX_NAMED_MODELS]]
    if more := len(whole.models[MAX_NAMED_MODELS:]):
        models.append(f"{more:,} more")
    yield f"The figures count all {plural(whole.reviews, 'labelled review')}, dated in {settings.time_zone}."
    yield f"The labels come from {listed(models)}."
    if unlabelled := store.unlabelled():
        reasons = [f"{number:,} with status {status}" for status, number in unlabelled]
        yield f"Results with no label are not counted: {listed(reasons)}."
    if store.replaced:
        yield f"Replaced by a later result with the same id: {plural(store.replaced, 'result')}."


def _sampled(pages: list[ReviewPage], whole: Totals) -> Iterator[str]:
    if len(pages) < whole.reviews:
        yield (
            f"A sample of {len(pages):,} of the reviews is listed, each with its own page. It is spread "
            "evenly over labels and products, so its proportions are not the whole's. For more, use --sample."
        )
    cold = Counter(page.model for page in pages if page.method == "backtracking" and not page.heat)
    for model, number in cold.most_common(MAX_NAMED_MODELS):
        yield f"No heat map for {plural(number, 'review')}: pass --model the same bundle of {model}."
