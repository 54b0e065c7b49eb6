"""Settings of `train`, `calibrate` and `evaluate`."""

from dataclasses import dataclass
from typing import Literal

from reviewlens.errors import SettingsError
from reviewlens.models.bundle import Task, WordWeight
from reviewlens.settings import CacheSettings, Device, require_range, setting

NEW = "new"
SENTIMENT_ONLY = "polarity", "tagger"


@dataclass(frozen=True)
class SampleSettings:
    """Labels are cheap, so every row gets one. Word values are not, so only a sample gets them."""

    sample: int = setting(200, "Reviews to explain, for faithfulness or the highlight threshold. 0 skips it.")

    def __post_init__(self) -> None:
        require_range("sample", self.sample, 0)


@dataclass(frozen=True)
class CalibrateSettings(SampleSettings):
    """How thresholds are fitted."""

    highlight_share: float = setting(0.4, "The share of words that should pass the highlight threshold.")

    def __post_init__(self) -> None:
        super().__post_init__()
        require_range("highlight_share", self.highlight_share, 0.01, 1)


@dataclass(frozen=True)
class TrainSettings(CacheSettings):
    """What is trained, and on which rows."""

    family: Literal["tagger", "cnn", "polarity", "encoder"] | None = setting(
        None,
        "The kind of model to train. Default: a tagger, given marks or a teacher of sentiment; else a CNN.",
    )
    encoder: str | None = setting(
        None,
        "The hub name or folder to fine-tune. A tagger may also start from another tagger, or from "
        f"`{NEW}` convolutions. Its default: the language's built-in model.",
    )
    teacher: str | None = setting(None, "A model that labels, and tags, the rows that lack labels or marks.")
    teacher_rows: int | None = setting(
        None, "The most rows of each file that the teacher tags. Default: all."
    )
    prune: int | None = setting(None, "Units to keep in each feed-forward layer of a tagger, for speed.")
    smoothness: float = setting(
        1.0, "How hard a transformer tagger is pushed to scores that add up over words."
    )
    task: Task | None = setting(None, "What the labels are. Default: what they look like.")
    name: str | None = setting(None, "The model's name in results. Default: the output folder's.")
    credit: str | None = setting(None, "Where the data is from, kept in the bundle.")
    validation_share: float = setting(0.1, "The share of rows held out to stop training and fit thresholds.")
    epochs: int | None = setting(None, "The most passes over the rows. Default: the family's.")
    layers: int | None = setting(None, "A CNN's convolutions. Default: 1 under a median of 50 words, else 2.")
    word_weight: WordWeight = setting("sum", "How a CNN turns a word's row of the matrix into one value.")
    seed: int = setting(0, "Seeds the split and the training.")
    device: Device = setting("auto", "Where an encoder trains, and where the new model is validated.")
    threads: int | None = setting(None, "CPU threads. Default: the cores that may be used.")

    def __post_init__(self) -> None:
        require_range("validation_share", self.validation_share, 0.01, 0.5)
        require_range("epochs", self.epochs, 1)
        require_range("layers", self.layers, 1, 2)
        require_range("seed", self.seed, 0, 2**32 - 1)
        require_range("smoothness", self.smoothness, 0)
        require_range("prune", self.prune, 16)
        require_range("teacher_rows", self.teacher_rows, 1)
        if self.family in ("cnn", "polarity", "encoder") and (self.family == "encoder") != bool(self.encoder):
            raise SettingsError("--family encoder and --encoder NAME go together.")
        if self.family not in (None, "cnn") and self.shapes_a_cnn:
            raise SettingsError("--layers and --word-weight are for --family cnn only.")

    @property
    def shapes_a_cnn(self) -> bool:
        return self.layers is not None or self.word_weight != "sum"
