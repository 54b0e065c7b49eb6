"""A bundle's named arrays, and for the small families the features that their rows stand for."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from numpy.typing import NDArray
from safetensors.numpy import load_file, save

from reviewlens.arrays import FloatArray
from reviewlens.models.bundle import Bundle, Manifest, save_bundle

WEIGHTS, VOCABULARY = "weights.safetensors", "vocabulary.json"
STEPS = ".steps"

Weights = Mapping[str, FloatArray]


def save_weights(folder: Path, manifest: Manifest, features: Sequence[str], weights: Weights) -> Bundle:
    """Write a whole bundle. Half precision halves its size and changes next to no label."""
    halves = {name: np.ascontiguousarray(array, np.float16) for name, array in weights.items()}
    (folder / WEIGHTS).write_bytes(save(halves))
    (folder / VOCABULARY).write_bytes(orjson.dumps(list(features)))
    return save_bundle(folder, manifest, [WEIGHTS, VOCABULARY])


def in_int8(name: str, matrix: FloatArray, axis: int) -> dict[str, NDArray[Any]]:
    """What to store for a matrix, at a quarter of its size. The numbers along `axis` share a step."""
    steps = np.maximum(np.abs(matrix).max(axis=axis, keepdims=True), 1e-20) / 127
    return {name: np.ascontiguousarray(np.rint(matrix / steps), np.int8), name + STEPS: steps}


def read_weights(bundle: Bundle) -> dict[str, FloatArray]:
    """In float32, however they were stored."""
    stored = load_file(bundle.folder / WEIGHTS)
    weights = {name: array.astype(np.float32, copy=False) for name, array in stored.items()}
    for name in [name for name in weights if name + STEPS in weights]:
        weights[name] *= weights.pop(name + STEPS)
    return weights


def read_features(bundle: Bundle) -> list[str]:
    features: list[str] = orjson.loads((bundle.folder / VOCABULARY).read_bytes())
    return features
