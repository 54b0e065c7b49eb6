from importlib.util import find_spec
from pathlib import Path

import click

from reviewlens.cli.labelled import (
    announce,
    files_argument,
    label_figures,
    load_files,
    output_option,
    progress_bars,
)
from reviewlens.cli.options import options
from reviewlens.errors import SettingsError
from reviewlens.files import ExampleSettings
from reviewlens.training.settings import CalibrateSettings, TrainSettings


@click.command("train")
@files_argument
@output_option
@options(settings=TrainSettings, calibration=CalibrateSettings, files=ExampleSettings)
def command(
    paths: tuple[Path, ...],
    output: Path,
    settings: TrainSettings,
    calibration: CalibrateSettings,
    files: ExampleSettings,
) -> None:
    """Train a model on reviews with marks, labels, star ratings or a teacher, and write it as a bundle."""
    if not all(map(find_spec, ("torch", "transformers", "gensim"))):
        raise SettingsError("Training needs the extra: pip install 'reviewlens[train]'")
    from reviewlens.training.train import train

    examples = load_files(paths, files, needs_answers=settings.teacher is None)
    with progress_bars() as progress:
        bundle = train(examples, output, settings, calibration, progress)
    announce(bundle)
    figures = bundle.manifest.training["validation"]
    held_out = f"On {figures['reviews']:,} held-out reviews:"
    if "accuracy" in figures:
        click.echo(f"{held_out} accuracy {label_figures(figures)}.")
    if marks := figures.get("marks"):
        click.echo(f"{held_out} the F1 of highlighted words is {marks['words']}.")
