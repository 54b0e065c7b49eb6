"""Settings are fields of frozen dataclasses. The CLI makes a flag, a variable and a config key of each."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, TypeVar

from platformdirs import user_cache_path

from reviewlens.errors import SettingsError
from reviewlens.messages import Method

T = TypeVar("T")

DEFAULT_BUDGET, TAGGER_BUDGET = 7, 6  # The least that keep the error under 0.12. See docs/performance.md.

Device = Literal["auto", "cpu", "cuda"]
Scope = Literal["sentence", "review"]
Absent = Literal["delete", "mask", "background"]
Precision = Literal["auto", "int8", "fp16", "fp32"]


def setting(default: T, help: str, *, secret: bool = False) -> T:
    """Declare a setting. A secret is left out of `repr`, and has no flag, since `ps` would show it."""
    return field(default=default, repr=not secret, metadata={"help": help, "secret": secret})


def require_range(name: str, value: float | None, least: float, most: float = float("inf")) -> None:
    """Refuse a number outside [least, most]. None means that the setting was left alone."""
    if value is not None and not least <= value <= most:
        allowed = f"at least {least}" if most == float("inf") else f"from {least} to {most}"
        raise SettingsError(f"{name} is {value}, but must be {allowed}.")


@dataclass(frozen=True)
class CacheSettings:
    """Where downloads and converted models are kept."""

    cache_dir: Path = setting(user_cache_path("reviewlens"), "Folder for converted models and downloads.")


@dataclass(frozen=True)
class ExplainSettings(CacheSettings):
    """How reviews are explained."""

    model: tuple[str, ...] = setting(
        (),
        "A built-in name, a folder or a hub name, or LANGUAGE=MODEL. Repeat it for several languages. "
        "Default: one for English and one for Korean.",
    )
    method: Method | None = setting(None, "Attribution method. Default: the model's natural one.")
    scope: Scope | None = setting(None, "Explain each sentence, or the whole review. Default: the model's.")
    budget: int | None = setting(
        None,
        f"Model evaluations a word, for Shapley values. Default: {TAGGER_BUDGET} for a transformer tagger "
        f"and {DEFAULT_BUDGET} for other models, or 8 times that with a background.",
    )
    absent: Absent = setting("delete", "What stands in for an absent word, for Shapley values.")
    background: Path | None = setting(None, "UTF-8 text file to draw words from, with --absent background.")
    phrases: Literal["tagger", "values"] = setting(
        "tagger", "What proposes phrases: a tagger, where there is one, or the smoothed values alone."
    )
    classes: tuple[str, ...] = setting(
        (), "A class to explain beside the predicted one. Repeat it for several."
    )
    device: Device = setting("auto", "Where models run.")
    precision: Precision = setting("auto", "Transformer arithmetic. Default: int8 on a CPU, fp16 on a GPU.")
    threads: int | None = setting(None, "CPU threads for inference. Default: the cores that may be used.")
    max_words: int = setting(5_000, "Words explained in one review. A longer one gets the status partial.")
    max_work_tokens: int = setting(
        3_000_000, "The same limit, in tokens times the evaluations that read them."
    )
    block_list: Path | None = setting(None, "UTF-8 file of words that are never keywords, one a line.")
    synonyms: Path | None = setting(None, "TOML file that maps each keyword to a list of its synonyms.")

    def __post_init__(self) -> None:
        require_range("budget", self.budget, 1, 4096)
        require_range("threads", self.threads, 1)
        require_range("max_words", self.max_words, 1)
        require_range("max_work_tokens", self.max_work_tokens, 1)
        if (self.absent == "background") != (self.background is not None):
            raise SettingsError("--absent background and --background FILE go together.")
