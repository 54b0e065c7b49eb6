import os
import select
import sys
from collections.abc import Callable
from pathlib import Path

import click
import orjson

from reviewlens.cli.options import options
from reviewlens.cli.reading import file_argument, reading
from reviewlens.files import FileSettings
from reviewlens.messages import Result
from reviewlens.report.plot import MAX_REVIEWS, check_plot, save_plot
from reviewlens.settings import ExplainSettings


@click.command("explain")
@file_argument
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines on a terminal too.")
@click.option(
    "--plot", type=click.Path(path_type=Path), help="Save a bar plot of word values, as PNG or SVG."
)
@options(settings=ExplainSettings, files=FileSettings)
def command(
    file: Path, as_json: bool, plot: Path | None, settings: ExplainSettings, files: FileSettings
) -> None:
    """Explain a file of reviews, with no Kafka: coloured text on a terminal, and JSON Lines when piped."""
    from reviewlens.explainer import Explainer

    if plot:
        check_plot(plot)
    show = _print_json if as_json or not sys.stdout.isatty() else _colour_printer()
    piped = str(file) == "-" and os.name == "posix"
    plotted: list[Result] = []
    with reading(file, files, "Explaining") as reviews:
        for result in Explainer(settings).stream(reviews, _stdin_is_idle if piped else lambda: False):
            show(result)
            if piped:
                sys.stdout.flush()
            if plot and len(plotted) <= MAX_REVIEWS:
                plotted.append(result)
    if plot:
        save_plot(plotted, plot)


def _stdin_is_idle() -> bool:
    return not select.select([sys.stdin], [], [], 0)[0]


def _print_json(result: Result) -> None:
    sys.stdout.buffer.write(orjson.dumps(result, option=orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z))


def _colour_printer() -> Callable[[Result], None]:
    from rich.console import Console

    from reviewlens.terminal import print_result

    console = Console()
    return lambda result: print_result(console, result)
