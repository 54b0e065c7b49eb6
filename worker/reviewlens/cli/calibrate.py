from pathlib import Path

import click

from reviewlens.cli.labelled import announce, files_argument, load_files, output_option, progress_bars
from reviewlens.cli.options import options
from reviewlens.files import ExampleSettings
from reviewlens.settings import ExplainSettings
from reviewlens.training.settings import CalibrateSettings


@click.command("calibrate")
@files_argument
@output_option
@options(settings=CalibrateSettings, explain=ExplainSettings, files=ExampleSettings)
def command(
    paths: tuple[Path, ...],
    output: Path,
    settings: CalibrateSettings,
    explain: ExplainSettings,
    files: ExampleSettings,
) -> None:
    """Fit the thresholds of --model on labelled reviews that it was not trained on, as a new bundle."""
    from reviewlens.training.calibrate import calibrate

    examples = load_files(paths, files)
    with progress_bars() as progress:
        bundle = calibrate(examples, output, explain, settings, progress)
    announce(bundle)
