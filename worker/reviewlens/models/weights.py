"""The files of a polarity or CNN bundle: named arrays, and the features that their rows stand for."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import orjson
from safetensors.numpy import load_file, save

from reviewlens.arrays import FloatArray
from reviewlens.models.bundle import Bundle, Manifest, save_bundle

WEIGHTS, VOCABULARY = "weights.safetensors", "vocabulary.json"

Weights = Mapping[str, FloatArray]


def save_weights(folder: Path, manifest: Manifest, features: Sequence[str], weights: Weights) -> Bundle:
    """Write a whole bundle. Half precision halves its size and changes next to no label."""
    halves = {name: np.ascontiguousarray(array, np.float16) for name, array in weights.items()}
    (folder / WEIGHTS).write_bytes(save(halves))
    (folder / VOCABULARY).write_bytes(orjson.dumps(list(features)))
    return save_bundle(folder, manifest, [WEIGHTS, VOCABULARY])


def read_weights(bundle: Bundle) -> Weights:
    return {name: array.astype(np.float32) for name, array in load_file(bundle.folder / WEIGHTS).items()}


def read_features(bundle: Bundle) -> list[str]:
    features: list[str] = orjson.loads((bundle.folder / VOCABULARY).read_bytes())
    return features
