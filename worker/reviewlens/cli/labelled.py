"""What `train`, `calibrate` and `evaluate` share: their files, their output folder and their progress."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from reviewlens.cli.reading import load_examples
from reviewlens.files import Example, FileSettings

if TYPE_CHECKING:
    from rich.progress import Progress

    from reviewlens.models.bundle import Bundle

files_argument = click.argument(
    "paths",
    metavar="FILE...",
    nargs=-1,
    required=True,
    type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path),
)
output_option = click.option(
    "--output", "-o", required=True, type=click.Path(path_type=Path), help="A new folder, for the bundle."
)


def load_files(
    paths: Sequence[Path], settings: FileSettings, *, needs_answers: bool = True
) -> list[list[Example]]:
    return [load_examples(path, settings, needs_answers=needs_answers) for path in paths]


def progress_bars() -> "Progress":
    """Bars on a terminal's standard error. Its console's messages are printed anywhere."""
    from rich.console import Console
    from rich.progress import Progress

    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    return Progress(console=console, transient=True, disable=not console.is_terminal)


def label_figures(figures: Mapping[str, Any]) -> str:
    return (
        f"{figures['accuracy']:.1%}, macro F1 {figures['macro_f1']:.3f}, micro F1 {figures['micro_f1']:.3f}"
    )


def announce(bundle: "Bundle") -> None:
    """Say what was written, with the thresholds that its task uses."""
    manifest, thresholds = bundle.manifest, bundle.manifest.thresholds
    names = {
        "sentiment": ["negative", "positive", "relevance", "highlight"],
        "multiclass": ["highlight"],
        "multilabel": ["label_probability", "max_labels", "highlight"],
    }[manifest.task]
    cuts = ", ".join(f"{name} {cut:g}" for name in names if (cut := getattr(thresholds, name)) is not None)
    click.echo(f"Wrote {bundle.folder}, with the digest {manifest.digest}.\nThresholds: {cuts}.")
