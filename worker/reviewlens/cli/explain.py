import gc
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

YOUNG_OBJECTS = 500_000  # More than a batch makes, so that results are freed before the collector meets them.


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
    gc.set_threshold(YOUNG_OBJECTS)
    show = _print_json if as_json or not sys.stdout.isatty() else _colour_printer()
    piped = str(file) == "-" and os.name == "posix"
    plotted: list[Result] = []
    with reading(file, files, "Explaining") as reviews:
        for batch in Explainer(settings).batches(reviews, _stdin_is_idle if piped else lambda: False):
            show(batch)
            sys.stdout.flush()
            if plot:
                plotted += batch[: MAX_REVIEWS + 1 - len(plotted)]
    gc.freeze()  # Or the exit spends a second searching the caches of words for cycles.
    if plot:
        save_plot(plotted, plot)


def _stdin_is_idle() -> bool:
    return not select.select([sys.stdin], [], [], 0)[0]


def _print_json(results: list[Result]) -> None:
    option = orjson.OPT_APPEND_NEWLINE | orjson.OPT_UTC_Z
    sys.stdout.buffer.write(b"".join([orjson.dumps(result, option=option) for result in results]))


def _colour_printer() -> Callable[[list[Result]], None]:
    from rich.console import Console

    from reviewlens.terminal import print_result

    console = Console()

    def show(results: list[Result]) -> None:
        for result in results:
            print_result(console, result)

    return show
