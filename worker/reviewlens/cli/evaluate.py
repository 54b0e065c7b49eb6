import sys
from pathlib import Path
from typing import TYPE_CHECKING

import click
import orjson

from reviewlens.cli.labelled import files_argument, label_figures, load_files, progress_bars
from reviewlens.cli.options import options
from reviewlens.files import ExampleSettings
from reviewlens.settings import ExplainSettings
from reviewlens.training.settings import SampleSettings

if TYPE_CHECKING:
    from rich.table import Table

    from reviewlens.training.evaluate import Evaluation

WIDEST_MATRIX = 6  # With more classes, each row shows only its commonest mistake.


@click.command("evaluate")
@files_argument
@click.option("--json", "as_json", is_flag=True, help="Print JSON Lines on a terminal too.")
@options(settings=SampleSettings, explain=ExplainSettings, files=ExampleSettings)
def command(
    paths: tuple[Path, ...],
    as_json: bool,
    settings: SampleSettings,
    explain: ExplainSettings,
    files: ExampleSettings,
) -> None:
    """Score labels, highlights and word values: tables on a terminal, and JSON when piped."""
    from reviewlens.training.evaluate import evaluate_files

    examples = load_files(paths, files)
    with progress_bars() as progress:
        evaluations = evaluate_files(examples, explain, settings.sample, progress)
    for evaluation in evaluations:
        if as_json or not sys.stdout.isatty():
            click.echo(orjson.dumps(evaluation))
        else:
            print_evaluation(evaluation)


def print_evaluation(evaluation: "Evaluation") -> None:
    from rich.console import Console
    from rich.table import Table

    from reviewlens.training.labelled import counted

    console = Console(markup=False, highlight=False, emoji=False)
    console.print(f"{evaluation.model.name} ({evaluation.model.digest})", style="bold")
    console.print(f"{evaluation.reviews:,} reviews. Rows left out: {counted(evaluation.left_out)}.")
    if evaluation.accuracy is not None:
        console.print(f"Accuracy {label_figures(vars(evaluation))}.")
        if evaluation.sign_accuracy is not None:
            console.print(
                f"The score's sign is right for {evaluation.sign_accuracy:.1%} of the rows that lean."
            )
        console.print(_confusion(evaluation))
    if evaluation.marks and evaluation.every_word:
        table = Table("F1 against the marks", "words", "complaints", "topics", "aspects", "opposite colour")
        for name, marks in ("highlights", evaluation.marks), ("every word as praise", evaluation.every_word):
            f1 = marks.words, marks.complaints, marks.topics, marks.aspects
            table.add_row(name, *("" if one is None else f"{one:.3f}" for one in f1), f"{marks.opposite:.1%}")
        console.print(table)
    if evaluation.faithfulness and evaluation.random_words:
        table = Table(
            "words chosen by", "comprehensiveness (higher is better)", "sufficiency (lower is better)"
        )
        for name, figures in (
            (evaluation.method, evaluation.faithfulness),
            ("chance", evaluation.random_words),
        ):
            table.add_row(name, f"{figures.comprehensiveness:.3f}", f"{figures.sufficiency:.3f}")
        console.print(table)


def _confusion(evaluation: "Evaluation") -> "Table":
    from rich.table import Table

    classes = evaluation.classes
    whole = len(classes) <= WIDEST_MATRIX
    headings = [f"as {name}" for name in classes] if whole else ["right", "most often taken for"]
    table = Table("true class", "F1", *headings)
    for index, (name, f1, row) in enumerate(zip(classes, evaluation.f1, evaluation.confusion, strict=True)):
        count, other = max(((n, classes[j]) for j, n in enumerate(row) if j != index), default=(0, ""))
        cells = (
            [f"{n:,}" for n in row] if whole else [f"{row[index]:,}", f"{other} ({count:,})" if count else ""]
        )
        table.add_row(name, f"{f1:.3f}", *cells)
    return table
