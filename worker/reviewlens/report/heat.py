"""A CNN's matrix of words by dimensions. Results do not carry it, so it is computed again from the bundle."""

import unicodedata
from base64 import b64encode
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import numpy as np

from reviewlens.digest import is_from_bundle
from reviewlens.marked import strongest
from reviewlens.messages import ModelRef, Result
from reviewlens.models.bundle import MANIFEST, open_bundle
from reviewlens.models.cnn import CnnModel, word_matrix
from reviewlens.models.gated import GatedTagger
from reviewlens.models.load import BUILTIN, builtin_names
from reviewlens.models.runtime import choose_runtime
from reviewlens.settings import ExplainSettings
from reviewlens.stats.mentions import WEIGHT_UNIT
from reviewlens.text import segment

MAX_ROWS = 150
CNNS: dict[str, type[CnnModel] | type[GatedTagger]] = {"cnn": CnnModel, "cnn-tagger": GatedTagger}

Cnn = CnnModel | GatedTagger
GroupWord = tuple[str | None, str]  # A label, and a word of its reviews.


@dataclass(frozen=True)
class HeatMap:
    """Each row is one of `words`, which are positions. A cell is a signed byte, in units of `step`."""

    words: list[int]
    dimensions: int
    step: float
    cells: str  # Base 64.
    frequency: list[int]
    weight: list[float]


def find_cnns(models: set[ModelRef], given: Iterable[str]) -> dict[ModelRef, Cnn]:
    """The `models` that are CNNs in a `given` folder or built in. Nothing is downloaded."""
    folders = [BUILTIN / model.name for model in models if model.name in builtin_names()]
    # The worker's own setting may be shared with us, with its LANGUAGE=MODEL form and its hub names.
    folders += [Path(path).expanduser() for name in given for path in {name, name.partition("=")[2] or name}]
    bundles = [open_bundle(folder) for folder in folders if (folder / MANIFEST).exists()]
    runtime = choose_runtime(ExplainSettings(device="cpu", threads=1))
    return {
        model: CNNS[bundle.manifest.family](bundle, runtime)
        for bundle, model in product(bundles, models)
        if bundle.manifest.family in CNNS and is_from_bundle(model.digest, bundle.manifest.digest)
    }


class Groups:
    """For each label and word: the reviews that have it, and its mean size over its review's largest."""

    def __init__(self, results: Iterable[Result], sample: Iterable[Result]) -> None:
        """Count over `results`, but only the words of the `sample`."""
        wanted = {word for result in sample for word in _group_words(result)}
        self.reviews: Counter[GroupWord] = Counter()
        self._mass: Counter[GroupWord] = Counter()
        for result in results:
            sizes = sorted(zip(map(abs, result.words.value), _group_words(result), strict=True))
            largest = max(map(abs, result.words.value), default=0) or 1
            for word, size in {word: size for size, word in sizes if word in wanted}.items():
                self.reviews[word] += 1
                self._mass[word] += round(size / largest * WEIGHT_UNIT)

    def weight(self, word: GroupWord) -> float:
        return round(self._mass[word] / self.reviews[word] / WEIGHT_UNIT, 3)


def heat_map(result: Result, model: Cnn, groups: Groups) -> HeatMap | None:
    """None if the text is not cut into the result's words, as after a change of release."""
    whole = segment(result.text, result.language, casual=isinstance(model, GatedTagger))
    document = whole.head(len(result.words.start))
    if not document.words or (document.starts, document.ends) != (result.words.start, result.words.end):
        return None
    rows = strongest(result.words.value, MAX_ROWS)
    matrix = word_matrix(model, document, None if model.bundle.manifest.polarity else result.label)[rows]
    step = float(np.abs(matrix).max()) / 127 or 1.0
    words = _group_words(result)
    return HeatMap(
        words=rows,
        dimensions=matrix.shape[1],
        step=step,
        cells=b64encode(np.rint(matrix / step).astype(np.int8).tobytes()).decode(),
        frequency=[groups.reviews[words[row]] for row in rows],
        weight=[groups.weight(words[row]) for row in rows],
    )


def _group_words(result: Result) -> list[GroupWord]:
    text, spans = result.text, zip(result.words.start, result.words.end, strict=True)
    return [(result.label, unicodedata.normalize("NFC", text[start:end]).lower()) for start, end in spans]
