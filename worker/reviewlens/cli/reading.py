"""What the commands that read a file share: the FILE argument, and progress on standard error."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from reviewlens.errors import InputError
from reviewlens.files import Example, FileSettings, ReviewFile, read_examples
from reviewlens.messages import Review

file_argument = click.argument(
    "file", type=click.Path(exists=True, dir_okay=False, allow_dash=True, path_type=Path)
)


@contextmanager
def reading(
    file: Path, settings: FileSettings, activity: str, *, publishing: bool = False
) -> Iterator[Iterator[Review]]:
    """A file's reviews, counted as they are taken. The whole file is checked on entry.

    An error that comes later, as a pipe's does, ends the reviews and is raised on leaving the block, so the
    command first finishes the ones that it has taken.
    """
    with _waiting(f"Checking {file.name}"):
        reviews = ReviewFile(file, settings, publishing=publishing)
    errors: list[InputError] = []

    def until_an_error() -> Iterator[Review]:
        try:
            yield from reviews
        except InputError as error:
            errors.append(error)

    # Results on the same terminal show progress themselves, and would tear the bar.
    if sys.stderr.isatty() and (publishing or not sys.stdout.isatty()):
        with _counted(until_an_error(), reviews.count, activity) as counted:
            yield counted
    else:
        yield until_an_error()
    if errors:
        raise errors[0]


def load_examples(file: Path, settings: FileSettings, *, needs_answers: bool = True) -> list[Example]:
    """A file's labelled reviews."""
    with _waiting(f"Reading {file.name}"):
        return list(read_examples(file, settings, needs_answers=needs_answers))


@contextmanager
def _waiting(activity: str) -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from rich.console import Console
    from rich.text import Text

    with Console(stderr=True).status(Text(activity)):
        yield


@contextmanager
def _counted(reviews: Iterable[Review], total: int | None, activity: str) -> Iterator[Iterator[Review]]:
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        activity,
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    ) as bar:
        yield iter(bar.track(reviews, total))
