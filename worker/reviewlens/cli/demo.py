"""`reviewlens demo`"""

from pathlib import Path

import click

from reviewlens.broker.child import unwind_on_signals
from reviewlens.cli.options import options
from reviewlens.cli.reading import reading
from reviewlens.files import FileSettings
from reviewlens.settings import ExplainSettings

SAMPLE = Path(__file__).parent.parent / "demo" / "sample.jsonl"


@click.command("demo")
@click.argument(
    "file", required=False, type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
)
@options(settings=ExplainSettings, files=FileSettings)
def command(file: Path | None, settings: ExplainSettings, files: FileSettings) -> None:
    """Stream reviews through a local Kafka and a worker, and show highlights and keyword totals.

    With no FILE, it uses model-written sample reviews in English and Korean.
    """
    from reviewlens.demo.run import run_demo

    unwind_on_signals()
    if file is None:
        click.echo("These reviews are model-written samples. Pass a file to see your own.", err=True)
        file, files = SAMPLE, FileSettings()
    with reading(file, files, "Reading") as reviews:
        taken = list(reviews)
    run_demo(taken, settings)
