"""DistilBERT SST-2 as reviewlens runs it and as its peers do, and the games that both play on it."""

import hashlib
from functools import cache

import numpy as np
import torch
import transformers

from benchmarks.harness import ROOT, rows
from reviewlens import Explainer, ExplainSettings
from reviewlens.attribution.absence import Deleted
from reviewlens.attribution.plans import every_coalition
from reviewlens.attribution.shapley import shapley_values
from reviewlens.models.model import Rows
from reviewlens.text import pieces, segment
from tests.oracles import DISTILBERT

PAYOFFS = ROOT / ".benchmarks"
TORCH_TOKENS = 1024  # The batch size at which torch is fastest here.

torch.set_num_threads(1)


def explainer(**settings):
    """A new one has an empty memo."""
    return Explainer(ExplainSettings(model=(DISTILBERT,), device="cpu", threads=1, **settings))


@cache
def onnx_model(precision):
    return explainer(precision=precision).pipelines["en"].model


@cache
def torch_model():
    return transformers.AutoModelForSequenceClassification.from_pretrained(DISTILBERT).eval()


def torch_batches(batch):
    """Indices and ids of rows of equal length, so that torch spends nothing on padding."""
    for length in np.unique(batch.lengths):
        group = np.flatnonzero(batch.lengths == length)
        for members in np.array_split(group, -(-len(group) // max(1, TORCH_TOKENS // (length + 2)))):
            ids = batch.take(members).ids.reshape(len(members), length)
            yield members, torch.tensor(np.pad(ids, ((0, 0), (1, 1)), constant_values=((0, 0), (101, 102))))


@torch.inference_mode()
def torch_logits(batch):
    logits = np.empty((len(batch.lengths), 2))
    for members, ids in torch_batches(batch):
        logits[members] = torch_model()(input_ids=ids).logits
    return logits


def whole_rows(texts):
    words = [onnx_model("int8").tokenize([segment(text, "en")]) for text in texts]
    return Rows.joined([Rows(text.ids, np.array([len(text.ids)])) for text in words])


def sentences():
    """The sentences of the Amazon test split, each with its number of words."""
    for row in rows("amazon", "test"):
        document = segment(row["text"], "en")
        words, start = pieces(document), 0
        for length in document.sentence_lengths:
            yield "".join(words[start : start + length]).strip(), length
            start += length


def of_lengths(candidates, lengths):
    """For each length, the next text that has that many words."""
    return [next(text for text, words in candidates if words == length) for length in lengths]


class Game:
    """Absent words are deleted, and the payoff is the logit margin. No coalition is evaluated twice.

    With a precision, payoffs come from ONNX Runtime and are kept on disk. Without, from torch, afresh.
    """

    def __init__(self, text, precision=None):
        self.text, self.words = text, onnx_model("int8").tokenize([segment(text, "en")])
        self.players, self.asked, self._known, self._precision = len(self.words.lengths), set(), {}, precision
        self._path = PAYOFFS / f"{hashlib.sha256(self.words.ids.tobytes()).hexdigest()[:16]}-{precision}.npz"
        if self._path.exists():
            stored = np.load(self._path)
            self._known = dict(zip(map(bytes, stored["coalitions"]), stored["payoffs"], strict=True))

    def __call__(self, coalitions):
        coalitions = np.atleast_2d(coalitions).astype(bool)
        keys = list(map(bytes, coalitions))
        self.asked.update(keys)
        if new := {key: row for row, key in enumerate(keys) if key not in self._known}:
            logits = onnx_model(self._precision).logits if self._precision else torch_logits
            margins = np.diff(logits(Deleted().rows(self.words, coalitions[list(new.values())])))[:, 0]
            self._known.update(zip(new, margins.astype(float), strict=True))
        return np.array([self._known[key] for key in keys])

    def save(self):
        PAYOFFS.mkdir(exist_ok=True)
        coalitions = np.frombuffer(b"".join(self._known), bool).reshape(-1, self.players)
        np.savez_compressed(self._path, coalitions=coalitions, payoffs=list(self._known.values()))

    def exact(self):
        coalitions = every_coalition(self.players)
        values = shapley_values(coalitions, self(coalitions))
        self.save()
        return values


def short_games():
    """Test sentences of 10 to 14 words, in fp32, to be enumerated."""
    return [Game(text, "fp32") for text in of_lengths(sentences(), [10, 11] * 8 + [12] * 5 + [13, 13, 14])]
