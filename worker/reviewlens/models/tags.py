"""What a tagger says of each word. Each head is one choice, and takes a few columns of a table."""

import numpy as np

from reviewlens.arrays import FloatArray, IntArray, edges
from reviewlens.messages import ASPECTS

OPINION = slice(0, 3)  # PLAIN, or part of a PRAISE or of a COMPLAINT.
TOPIC = slice(3, 6)  # The same, for the thing that is judged.
# These three mean something only for the words of an opinion.
SIDE = slice(6, 9)  # Its topic is NOWHERE, BEFORE it or AFTER it.
OPENING = slice(9, 11)  # It goes on with an opinion, or opens one.
ASPECT = slice(11, 11 + len(ASPECTS))

HEADS = OPINION, TOPIC, SIDE, OPENING, ASPECT
COLUMNS = ASPECT.stop
PLAIN, PRAISE, COMPLAINT = range(3)
NOWHERE, BEFORE, AFTER = range(3)

_FIRSTS = [head.start for head in HEADS]
_WIDTHS = np.diff([*_FIRSTS, COLUMNS])


def word_tags(logits: FloatArray, lengths: IntArray) -> FloatArray:
    """(tokens, columns) logits to (words, columns) probabilities. A word with no token is plain."""
    means = np.zeros((len(lengths), COLUMNS), np.float32)
    means[:, _FIRSTS] = 20
    if (spelled := lengths > 0).any():
        totals = np.add.reduceat(logits, edges(lengths)[:-1][spelled])
        means[spelled] = totals / lengths[spelled, None].astype(np.float32)
    odds = np.exp(means.clip(-40, 40))
    shares: FloatArray = odds / np.add.reduceat(odds, _FIRSTS, axis=1).repeat(_WIDTHS, axis=1)
    return shares
