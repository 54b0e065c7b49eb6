"""Reviews in, results out. The worker, the backfill and the file command all call this."""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, zip_longest

from reviewlens.errors import InputError
from reviewlens.messages import MAX_TEXT_CHARACTERS, Result, Review, Source
from reviewlens.results import Origin, results, unexplained
from reviewlens.routing import Pipelines
from reviewlens.settings import ExplainSettings
from reviewlens.text import Document, is_legible, language_of, segment

BATCH_SECONDS, BATCH_REVIEWS = 3.0, 1_000
WARM_UP = {"ko": "배송은 빨랐지만 품질이 별로예요.", "en": "It looks great, but the lid broke."}


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A batch makes many objects and no cycles. Searching them costs a small model a fifth of its time."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()


class Explainer:
    """A result depends only on the review's text and language, and on the settings. One thread at a time."""

    def __init__(self, settings: ExplainSettings | None = None) -> None:
        self.pipelines = Pipelines(settings or ExplainSettings())

    @_collector_paused()
    def explain(self, reviews: Sequence[Review], sources: Sequence[Source] = ()) -> list[Result]:
        """One result for each review, in order."""
        origins: list[Origin] = list(zip_longest(reviews, sources))
        documents = [self._document(review) for review in reviews]
        done: dict[int, Result] = {}
        batches: dict[str, list[int]] = defaultdict(list)
        for index, document in enumerate(documents):
            if not is_legible(document):
                done[index] = unexplained(origins[index], document.language, "empty")
            elif document.language not in self.pipelines:
                done[index] = unexplained(origins[index], document.language, "unsupported_language")
            else:
                batches[document.language].append(index)
        for language, batch in batches.items():
            pipeline = self.pipelines[language]
            findings = pipeline.explain([documents[index] for index in batch])
            own = [origins[index] for index in batch]
            multilabel = pipeline.model.bundle.manifest.task == "multilabel"
            made = results(own, findings, pipeline.ref, pipeline.method, multilabel)
            done.update(zip(batch, made, strict=True))
        return [done[index] for index in range(len(reviews))]

    def explain_text(self, text: str, language: str | None = None) -> Result:
        """The result for one text, under the id 0."""
        return self.explain([Review(0, text, language=language)])[0]

    def stream(self, reviews: Iterable[Review], idle: Callable[[], bool] = lambda: False) -> Iterator[Result]:
        """Like `explain`, for any number of reviews, a few seconds of work at a time.

        `idle` says that the next review would have to be waited for, so the ones in hand should not be.
        """
        return chain.from_iterable(self.batches(reviews, idle))

    def batches(self, reviews: Iterable[Review], idle: Callable[[], bool]) -> Iterator[list[Result]]:
        """The results of `stream`, in the batches that they were made in."""
        batch, seconds = [], 0.0
        for review in reviews:
            batch.append(review)
            seconds += self.cost_seconds(review)
            if seconds >= BATCH_SECONDS or len(batch) == BATCH_REVIEWS or idle():
                yield self.explain(batch)
                batch, seconds = [], 0.0
        yield self.explain(batch)

    def cost_seconds(self, review: Review) -> float:
        """A quick, rough estimate of the work, for sizing batches. It loads no model."""
        pipeline = self.pipelines.loaded.get(language := language_of(review.text, review.language))
        if pipeline:
            return pipeline.cost_seconds(len(review.text))
        return BATCH_SECONDS if language in self.pipelines else 0.0

    def warm_up(self) -> None:
        """Load every model and run it once, so that any fault shows now."""
        for language in self.pipelines:
            self.explain_text(WARM_UP.get(language, WARM_UP["en"]), language)

    @property
    def cache_hits(self) -> int:
        """Model evaluations that were answered from memory."""
        models = {pipeline.model for pipeline in self.pipelines.loaded.values()}
        return sum(getattr(model, "cache_hits", 0) for model in models)

    def _document(self, review: Review) -> Document:
        if len(review.text) > MAX_TEXT_CHARACTERS:
            raise InputError(
                f"Review {review.id} has {len(review.text):,} characters. "
                f"The limit is {MAX_TEXT_CHARACTERS:,}."
            )
        language = language_of(review.text, review.language)
        return segment(review.text, language, casual=self.pipelines.casual(language))
