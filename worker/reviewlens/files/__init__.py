"""The one reader of review files."""

from reviewlens.files.examples import Example, read_examples
from reviewlens.files.marks import Mark
from reviewlens.files.reviews import ReviewFile, read_reviews
from reviewlens.files.settings import ExampleSettings, FileSettings

__all__ = [
    "Example",
    "ExampleSettings",
    "FileSettings",
    "Mark",
    "ReviewFile",
    "read_examples",
    "read_reviews",
]
