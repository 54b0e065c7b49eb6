"""A bundle is a folder: `manifest.json`, and the weights and vocabulary that it lists. Nothing is pickled."""

import hashlib
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

import msgspec
import orjson

from reviewlens.errors import ModelError
from reviewlens.messages import ModelRef
from reviewlens.settings import Scope

MANIFEST = "manifest.json"
FORMAT = 1

Family = Literal["transformer", "onnx", "polarity", "cnn", "transformer-tagger", "cnn-tagger"]
Task = Literal["sentiment", "multiclass", "multilabel"]
WordWeight = Literal["sum", "spread"]  # How a CNN makes one value of a word's row of the matrix.


@dataclass(frozen=True)
class Thresholds:
    """Cut-offs, on the logit scale unless they say otherwise."""

    positive: float = 0.0  # A sentiment score above this is positive,
    negative: float = 0.0  # one below this is negative, and the rest are neutral.
    highlight: float = 0.7  # The least word value that is worth colouring.
    label_probability: float = 0.5  # Multi-label: the top `max_labels` above this probability are predicted.
    max_labels: int = 3
    relevance: float | None = None  # If set, the sentiment score is the summed smoothed relevance less this.


@dataclass(frozen=True)
class Manifest:
    """What a model is. `labels` names its logits in order."""

    name: str
    family: Family
    task: Task
    labels: tuple[str, ...]
    languages: tuple[str, ...]
    polarity: tuple[int, ...] = ()  # Sentiment: -1, 0 or 1 for each label.
    scope: Scope = "sentence"
    thresholds: Thresholds = field(default_factory=Thresholds)
    config: dict[str, Any] = field(default_factory=dict)  # The family's own hyper-parameters.
    training: dict[str, Any] = field(default_factory=dict)  # Data, credit and validation figures.
    files: dict[str, str] = field(default_factory=dict)  # Name to SHA-256.
    digest: str = ""
    format: int = FORMAT

    def __post_init__(self) -> None:
        if self.task == "sentiment" and len(self.polarity) != len(self.labels):
            raise ValueError("a sentiment model needs a polarity for each label")
        if self.thresholds.negative > self.thresholds.positive:
            raise ValueError("the negative threshold is above the positive one")


@dataclass(frozen=True)
class Bundle:
    """A manifest and the folder of its files."""

    folder: Path
    manifest: Manifest

    @property
    def ref(self) -> ModelRef:
        return ModelRef(self.manifest.name, self.manifest.digest)


def save_bundle(folder: Path, manifest: Manifest, files: list[str]) -> Bundle:
    """Write the manifest for `files`, which are already in `folder`."""
    manifest = sealed(replace(manifest, files={name: file_digest(folder / name) for name in sorted(files)}))
    (folder / MANIFEST).write_bytes(
        orjson.dumps(manifest, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)
    )
    return Bundle(folder, manifest)


def open_bundle(folder: Path) -> Bundle:
    """Read a bundle, and check its files against the manifest."""
    path = folder / MANIFEST
    try:
        stored = orjson.loads(path.read_bytes())
        if isinstance(stored, dict) and stored.get("format") != FORMAT:
            raise ModelError(f"{path} has format {stored.get('format')}; this release reads format {FORMAT}.")
        manifest = msgspec.convert(stored, Manifest)
        if outside := [name for name in manifest.files if Path(name).anchor or ".." in Path(name).parts]:
            raise ValueError(f"{outside[0]} is outside it")
        damaged = [name for name, digest in manifest.files.items() if file_digest(folder / name) != digest]
    except (OSError, ValueError, msgspec.ValidationError) as error:
        raise ModelError(f"{folder} is not a whole model bundle: {error}") from error
    if damaged:
        raise ModelError(
            f"{folder / damaged[0]} has changed since the bundle was made. Copy the bundle again."
        )
    return Bundle(folder, sealed(manifest))


def sealed(manifest: Manifest) -> Manifest:
    """The manifest with its digest, which covers everything that can change a result."""
    content = orjson.dumps(replace(manifest, name="", training={}, digest=""), option=orjson.OPT_SORT_KEYS)
    return replace(manifest, digest=hashlib.sha256(content).hexdigest()[:16])


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
