"""The polarity network: one number a morpheme, two dense layers, and layer-wise relevance propagation."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from reviewlens.arrays import FloatArray, IntArray, edges, owners, sums
from reviewlens.messages import Method
from reviewlens.models.bundle import Bundle
from reviewlens.models.graph import Graph
from reviewlens.models.model import Rows
from reviewlens.models.runtime import Runtime
from reviewlens.models.vocabulary import NOTHING, SPELLINGS, Vocabulary
from reviewlens.models.weights import Weights, read_features, read_weights
from reviewlens.text.document import Document

INPUTS, UNITS = 20, 10
NEGATES_NEXT = "안/MAG", "못/MAG", "불/XPN", "비/XPN", "무/XPN", "미/XPN", "not", "never", "no"
NEGATES_LAST = "않/VX", "못하/VX"


@dataclass(frozen=True)
class Passes:
    """Rows laid out as the network's inputs: one pass a sentence, or more if it has over 20 morphemes."""

    entries: IntArray  # (passes, INPUTS) indices into the polarities, padded on the right.
    counts: IntArray  # (rows,) passes in each row. A row with no morphemes has none, so it scores 0.
    places: IntArray  # (tokens,) where each token is in `entries`, flattened.


class Morphemes:
    """Reads documents as rows with two columns: a morpheme's id, and whether it opens a sentence."""

    def __init__(self, features: Sequence[str]) -> None:
        self._vocabulary = Vocabulary(features, SPELLINGS["content"])
        self._before, self._after = (
            np.array([False, *(feature in negations for feature in features)])
            for negations in (NEGATES_NEXT, NEGATES_LAST)
        )

    def tokenize(self, documents: Sequence[Document]) -> Rows:
        """One row for each word."""
        words = self._vocabulary.tokenize(documents)
        sentences = np.fromiter(chain.from_iterable(d.sentence_lengths for d in documents), np.int64)
        opens = np.zeros(len(words.ids) + 1, np.int32)
        opens[edges(words.lengths)[edges(sentences)]] = 1
        return Rows(np.column_stack([words.ids, opens[:-1]]), words.lengths)

    def passes(self, rows: Rows) -> Passes:
        """A morpheme has two entries: 2 x id, and the next for when it is negated, as in 불만족."""
        ids, opens, tokens = rows.ids[:, 0], rows.ids[:, 1].astype(bool), np.arange(len(rows.ids))
        opens[edges(rows.lengths)[:-1][rows.lengths > 0]] = True
        negated = np.zeros(len(ids), bool)
        negated[1:] = self._before[ids[:-1]] & ~opens[1:]
        negated[:-1] |= self._after[ids[1:]] & ~opens[1:]

        slots = (tokens - np.maximum.accumulate(tokens * opens)) % INPUTS
        firsts = slots == 0
        places = (np.cumsum(firsts) - 1) * INPUTS + slots
        entries = np.full((np.count_nonzero(firsts), INPUTS), NOTHING)
        entries.ravel()[places] = 2 * ids + negated
        return Passes(entries, np.bincount(owners(rows.lengths)[firsts], minlength=len(rows.lengths)), places)


class PolarityModel:
    """A row's score is the sum of its passes' outputs. Its logits are 0 and that score."""

    methods: tuple[Method, ...] = ("lrp", "shapley")
    precision = "fp32"
    max_tokens = 1 << 20
    mask_id: int | None = NOTHING
    seconds_per_token = 2e-7

    def __init__(self, bundle: Bundle, runtime: Runtime) -> None:
        self.bundle = bundle
        self.provider = runtime.provider
        self._morphemes = Morphemes(read_features(bundle))
        self._session = runtime.session(_graph(read_weights(bundle)))

    def tokenize(self, documents: Sequence[Document]) -> Rows:
        return self._morphemes.tokenize(documents)

    def logits(self, rows: Rows) -> FloatArray:
        return self._run(rows)[0]

    def relevance(self, rows: Rows, directions: FloatArray) -> tuple[FloatArray, FloatArray]:
        logits, shares = self._run(rows)
        return logits, shares * np.repeat(directions[:, 1], rows.lengths)

    def _run(self, rows: Rows) -> tuple[FloatArray, FloatArray]:
        passes = self._morphemes.passes(rows)
        outputs, shares = self._session.run(entries=passes.entries)
        logits = np.zeros((len(rows.lengths), 2))
        logits[:, 1] = sums(outputs.ravel(), passes.counts)
        return logits, shares.ravel()[passes.places]


def _graph(weights: Weights) -> bytes:
    """Input i gets c / 20, and the sum over active units h of (x_i w_ih + b_h / 20) v_h."""
    w, b, v, c = (weights[name] for name in ("hidden.weight", "hidden.bias", "output.weight", "output.bias"))
    graph = Graph()
    x = graph.op("Gather", weights["polarity"], graph.input("entries", np.int64, "passes", INPUTS))
    hidden = graph.op("Relu", graph.op("Add", graph.op("MatMul", x, w.T), b))
    output = graph.op("Add", graph.op("MatMul", hidden, v.T), c)
    active = graph.op("Sign", hidden)
    from_inputs = graph.op("Mul", x, graph.op("MatMul", active, w * v.T))
    from_biases = graph.op("Add", graph.op("MatMul", active, (b * v).T / INPUTS), c / INPUTS)
    return graph.serialize(output=output, relevance=graph.op("Add", from_inputs, from_biases))
