"""Training the polarity network."""

from dataclasses import replace
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from reviewlens.arrays import FloatArray, IntArray, owners
from reviewlens.models.bundle import Bundle, Thresholds
from reviewlens.models.model import Rows
from reviewlens.models.polarity import INPUTS, UNITS, Morphemes
from reviewlens.models.vocabulary import NOTHING, SPELLINGS
from reviewlens.models.weights import save_weights
from reviewlens.training.course import Course
from reviewlens.training.loop import Recipe

LEAST_COUNT = 3  # A rarer morpheme would get an input of 1 or -1 by chance.
RECIPE = Recipe(epochs=12, batch_size=128, learning_rate=0.01)


class PolarityNetwork(nn.Module):
    """A row's tokens are the numbers of its passes, in the (passes, INPUTS) `inputs`."""

    def __init__(self, inputs: FloatArray) -> None:
        super().__init__()
        self.inputs = torch.from_numpy(inputs).float()
        self.hidden = nn.Linear(INPUTS, UNITS)
        self.output = nn.Linear(UNITS, 1)

    def forward(self, rows: Rows) -> Tensor:
        outputs = self.output(self.hidden(self.inputs[torch.from_numpy(rows.ids)]).relu())
        scores = torch.zeros(len(rows.lengths), 1).index_add(
            0, torch.from_numpy(owners(rows.lengths)), outputs
        )
        return nn.functional.pad(scores, (1, 0))


def train(course: Course, folder: Path) -> Bundle:
    features = course.features(SPELLINGS["content"], LEAST_COUNT)
    morphemes = Morphemes(features)
    passes = morphemes.passes(course.whole_reviews(morphemes.tokenize(course.documents)))
    reviews = np.repeat(owners(passes.counts), INPUTS)
    polarities, inputs = frequency_embedding(
        passes.entries.ravel(),
        reviews,
        (course.weights * ~course.held_out * (course.truth @ course.manifest.polarity))[reviews],
        2 * (len(features) + 1),
    )
    network = PolarityNetwork(inputs.reshape(-1, INPUTS))
    network = course.teach(network, Rows(np.arange(len(passes.entries)), passes.counts), RECIPE)

    arrays = {name: tensor.numpy() for name, tensor in network.state_dict().items()}
    manifest = replace(course.manifest, family="polarity", thresholds=Thresholds(relevance=0.0))
    return save_weights(folder, manifest, features, arrays | {"polarity": polarities})


def frequency_embedding(
    entries: IntArray, reviews: IntArray, votes: FloatArray, size: int
) -> tuple[FloatArray, FloatArray]:
    """(positive count - negative count) / total count for each of `size` entries, and for each occurrence.

    An occurrence has an entry, a review, and a vote: its review's weight, with its sign. It gets the ratio
    that it would have had without its review, or rare morphemes would give the answer away in training.
    """
    votes = votes * (entries // 2 != NOTHING)
    columns = np.stack([votes, np.abs(votes), votes != 0])
    totals = np.stack([np.bincount(entries, column, size) for column in columns])
    _, pairs = np.unique(reviews * size + entries, return_inverse=True)
    own = np.stack([np.bincount(pairs, column)[pairs] for column in columns])
    return _ratio(*totals), _ratio(*(totals[:, entries] - own))


def _ratio(balance: FloatArray, weight: FloatArray, count: FloatArray) -> FloatArray:
    ratio: FloatArray = np.divide(balance, weight, out=np.zeros(len(count)), where=count >= LEAST_COUNT)
    return ratio
