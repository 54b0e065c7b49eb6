"""Tells a fault of the model or the device from a review that breaks our code."""

import logging
import time
from collections.abc import Sequence

from reviewlens.errors import ModelError
from reviewlens.explainer import Explainer
from reviewlens.messages import Result, Review, Source
from reviewlens.stream.logs import describe

log = logging.getLogger(__name__)

BACKOFF_SECONDS = (0.1, 1.0)
# What Python code raises on data that it did not expect. ONNX Runtime's errors are none of these.
DATA_ERRORS = (ArithmeticError, AssertionError, LookupError, RecursionError, TypeError, ValueError)


def explain_all(
    explainer: Explainer, reviews: Sequence[Review], sources: Sequence[Source]
) -> Sequence[Result | Exception]:
    """An exception stands for a review that fails each time, alone, while other text still works."""
    for seconds in BACKOFF_SECONDS:
        try:
            return explainer.explain(reviews, sources)
        except Exception as error:
            log.warning("explaining failed, and is tried again", exc_info=error)
            time.sleep(seconds)
    try:
        outcomes = _bisect(explainer, reviews, sources)
        explainer.warm_up()
    except Exception as error:
        raise ModelError(
            f"The model keeps failing ({describe(error)}). Its batch is not committed."
        ) from error
    return outcomes


def _bisect(
    explainer: Explainer, reviews: Sequence[Review], sources: Sequence[Source]
) -> list[Result | Exception]:
    try:
        return [*explainer.explain(reviews, sources)]
    except DATA_ERRORS as error:
        if len(reviews) == 1:
            return [error]
    half = len(reviews) // 2
    return _bisect(explainer, reviews[:half], sources[:half]) + _bisect(
        explainer, reviews[half:], sources[half:]
    )
