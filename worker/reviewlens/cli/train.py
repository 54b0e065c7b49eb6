from importlib.util import find_spec
from pathlib import Path

import click

from reviewlens.cli.labelled import announce, files_argument, load_files, output_option, progress_bars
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
    """Train a model on files of reviews with labels or star ratings, and write it as a bundle."""
    if not all(map(find_spec, ("torch", "transformers", "gensim"))):
        raise SettingsError("Training needs the extra: pip install 'reviewlens[train]'")
    from reviewlens.training.train import train

    examples = load_files(paths, files)
    with progress_bars() as progress:
        bundle = train(examples, output, settings, calibration, progress)
    announce(bundle)
    figures = bundle.manifest.training["validation"]
    click.echo(
        f"On {figures['reviews']:,} held-out reviews: accuracy {figures['accuracy']:.1%}, "
        f"macro F1 {figures['macro_f1']:.3f}, micro F1 {figures['micro_f1']:.3f}."
    )
