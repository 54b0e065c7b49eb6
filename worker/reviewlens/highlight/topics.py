"""Which of a tagger's topics each phrase is about."""

import numpy as np

from reviewlens.arrays import BoolArray, FloatArray
from reviewlens.highlight.phrases import Phrases, over_runs, runs_of
from reviewlens.models.tags import AFTER, BEFORE, NOWHERE, PLAIN, SIDE, TOPIC

IN_TOPIC = 0.4  # The least probability for a word of a topic.
NO_TOPIC = 0.3  # What "no topic" still counts for, once the sentence is known to have one.
LONGEST_TOPIC = 3  # Of a longer run, the last words name the thing: "laptop battery life".

Span = tuple[int, int]


def topics_of(
    phrases: Phrases, tags: FloatArray, opens_sentence: BoolArray, opens_clause: BoolArray
) -> list[Span | None]:
    """The nearest topic in the phrase's sentence, on the side that the tagger says, if it says any."""
    breaks = np.append(opens_clause, True)
    breaks[phrases.starts] = breaks[phrases.ends] = True
    starts, ends = runs_of(1 * (1 - tags[:, TOPIC][:, PLAIN] > IN_TOPIC), breaks[:-1])
    if not len(starts):
        return [None] * len(phrases.starts)
    sides, sentences = over_runs(np.add, tags[:, SIDE], phrases.starts, phrases.ends), opens_sentence.cumsum()
    after = np.searchsorted(starts, phrases.starts)
    for side, nearest in (BEFORE, after - 1), (AFTER, after):
        exists = (nearest >= 0) & (nearest < len(starts))
        sides[:, side] *= exists & (sentences[starts[nearest % len(starts)]] == sentences[phrases.starts])
    sides[:, NOWHERE] *= NO_TOPIC
    ways = sides.argmax(axis=1)
    spans = list(zip(np.maximum(starts, ends - LONGEST_TOPIC).tolist(), ends.tolist(), strict=True))
    chosen = zip(ways.tolist(), (after - (ways == BEFORE)).tolist(), strict=True)
    return [None if way == NOWHERE else spans[topic] for way, topic in chosen]
