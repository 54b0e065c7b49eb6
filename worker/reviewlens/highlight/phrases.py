"""The phrases to colour. Positions count words from the batch's first, and ranges are half-open."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from reviewlens.arrays import BoolArray, FloatArray, IntArray, edges, ranges
from reviewlens.messages import ASPECTS, NEGATIVE, POSITIVE, Aspect
from reviewlens.models.tags import ASPECT, COMPLAINT, OPENING, PRAISE

# Probabilities, chosen on marked rows that were kept out of training. See docs/highlights.md.
IN_PHRASE = 0.35  # Of being an opinion, for each word of a phrase,
SURE = 0.6  # and for its surest word.
ONE_COLOUR = 0.7  # Of the phrase's colour, against the other.


@dataclass(frozen=True)
class Phrases:
    """Columns with one entry a phrase, in order."""

    starts: IntArray
    ends: IntArray
    scores: FloatArray  # The sum of its words' smoothed values.
    labels: list[str]
    aspects: Sequence[Aspect | None]


def tagged_phrases(
    tags: FloatArray, smoothed: FloatArray, opens_sentence: BoolArray, dangles: BoolArray
) -> Phrases:
    """The tagger's opinions, less those whose values lean the other way. `tags` is (words, columns).

    A phrase never ends on a word that `dangles`.
    """
    opinion, lean = tags[:, PRAISE] + tags[:, COMPLAINT], tags[:, PRAISE] - tags[:, COMPLAINT]
    starts, ends = runs_of(
        np.sign(lean) * (opinion > IN_PHRASE), opens_sentence | (tags[:, OPENING][:, 1] > 0.5)
    )
    last_whole = np.maximum.accumulate(np.where(dangles, -1, np.arange(len(dangles))))
    ends = last_whole[ends - 1] + 1
    starts, ends = starts[ends > starts], ends[ends > starts]
    leans, scores = over_runs(np.add, lean, starts, ends), over_runs(np.add, smoothed, starts, ends)
    kept = (
        (over_runs(np.maximum, opinion, starts, ends) > SURE)
        & (np.abs(leans) > (2 * ONE_COLOUR - 1) * over_runs(np.add, opinion, starts, ends))
        & (leans * scores >= 0)
    )
    starts, ends = starts[kept], ends[kept]
    aspects = over_runs(np.add, tags[:, ASPECT], starts, ends).argmax(axis=1)
    return Phrases(starts, ends, scores[kept], _colours(leans[kept]), [ASPECTS[a] for a in aspects.tolist()])


def sentiment_phrases(smoothed: FloatArray, threshold: float, opens_clause: BoolArray) -> Phrases:
    """Runs of words of one sign whose smoothed values pass the threshold."""
    starts, ends = runs_of(np.sign(smoothed) * (np.abs(smoothed) > threshold), opens_clause)
    scores = over_runs(np.add, smoothed, starts, ends)
    return Phrases(starts, ends, scores, _colours(scores), [None] * len(starts))


def class_phrases(
    smoothed: FloatArray, classes: IntArray, names: Sequence[str], threshold: float, opens_clause: BoolArray
) -> Phrases:
    """Runs of words whose smoothed values, each in support of its own class, pass the threshold."""
    starts, ends = runs_of((classes + 1) * (smoothed > threshold), opens_clause)
    labels = [names[index] for index in classes[starts].tolist()]
    return Phrases(starts, ends, over_runs(np.add, smoothed, starts, ends), labels, [None] * len(starts))


def runs_of(kinds: FloatArray | IntArray, breaks: BoolArray) -> tuple[IntArray, IntArray]:
    """The starts and ends of the runs of one kind other than 0. A word in `breaks` starts a new run."""
    bounds = np.append(np.flatnonzero(breaks | (np.diff(kinds, prepend=0) != 0)), len(kinds))
    kept = kinds[bounds[:-1]] != 0
    return bounds[:-1][kept], bounds[1:][kept]


def over_runs(combine: np.ufunc, items: FloatArray, starts: IntArray, ends: IntArray) -> FloatArray:
    """The items of each run, added up or otherwise combined."""
    combined: FloatArray = combine.reduceat(items[ranges(starts, ends - starts)], edges(ends - starts)[:-1])
    return combined


def _colours(leans: FloatArray) -> list[str]:
    return [POSITIVE if lean > 0 else NEGATIVE for lean in leans.tolist()]
