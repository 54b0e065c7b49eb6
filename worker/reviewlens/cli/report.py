from contextlib import suppress
from pathlib import Path

import click

from reviewlens.cli.options import options
from reviewlens.errors import SettingsError
from reviewlens.report.extra import require
from reviewlens.report.settings import ReportSettings
from reviewlens.stream.connection import KafkaSettings
from reviewlens.stream.topics import TopicSettings


@click.command("report")
@click.argument(
    "results", required=False, type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
)
@click.option(
    "-o",
    "--output",
    type=click.Path(dir_okay=False, writable=True, path_type=Path),
    default="report.html",
    show_default=True,
    help="The HTML file to write.",
)
@options(settings=ReportSettings, kafka=KafkaSettings, topics=TopicSettings)
def command(
    results: Path | None, output: Path, settings: ReportSettings, kafka: KafkaSettings, topics: TopicSettings
) -> None:
    """Write one HTML file, which works offline, from a file of results or from the results topic.

    RESULTS is what `reviewlens explain` prints, gzipped or not, or - for standard input. Without it, the
    results are read from Kafka.
    """
    require("plotly")
    _check_output(output, results)
    from reviewlens.report.content import gather
    from reviewlens.report.html import render

    if results:
        from reviewlens.report.reading import read_result_file

        content = gather(read_result_file(results), settings)
    else:
        from reviewlens.stream.scan import read_results

        content = gather(read_results(kafka, topics), settings)
    try:
        output.write_bytes(render(content).encode())
    except OSError as error:
        raise SettingsError(f"{output} cannot be written: {error.strerror}.") from error
    click.echo("\n".join([*content.notes, f"Wrote {output}."]), err=True)


def _check_output(output: Path, results: Path | None) -> None:
    if not output.parent.is_dir():
        raise SettingsError(f"{output} cannot be written: there is no folder {output.parent}.")
    with suppress(FileNotFoundError):
        if results and output.samefile(results):
            raise SettingsError(f"The report would overwrite its own input, {results}. Give -o another name.")
