"""Reviews that have words and an answer, and a count of the rows that do not."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from reviewlens.arrays import BoolArray, IntArray
from reviewlens.errors import InputError
from reviewlens.files import Example, Mark
from reviewlens.models.bundle import Task
from reviewlens.text import Document, is_legible, language_of, segment
from reviewlens.training.answers import Answer, answers_of

Files = Sequence[Sequence[Example]]


@dataclass(frozen=True)
class Labelled:
    """Documents, with their answers, their marks and the number of the file that each is from."""

    documents: list[Document]
    answers: list[Answer]  # Empty for a row that has none.
    marks: list[tuple[Mark, ...] | None]
    files: IntArray

    def where(self, chosen: BoolArray) -> "Labelled":
        return Labelled(
            list(compress(self.documents, chosen)),
            list(compress(self.answers, chosen)),
            list(compress(self.marks, chosen)),
            self.files[chosen],
        )

    def sample(self, count: int) -> list[Document]:
        """Up to `count` documents, the same ones each time."""
        order = np.random.default_rng(0).permutation(len(self.documents))
        return [self.documents[index] for index in order[:count]]


def languages_of(files: Files) -> Counter[str]:
    """How many rows each language has. A row with no letter or digit has none."""
    reviews = (row.review for file in files for row in file if _legible(row.review.text))
    return Counter(language_of(review.text, review.language) for review in reviews)


def _legible(text: str) -> bool:
    return any(map(str.isalnum, text))


def labelled(
    files: Files,
    task: Task,
    languages: Sequence[str],
    *,
    casual: bool = False,
    marked: bool = False,
    unanswered: bool = False,
) -> tuple[Labelled, dict[str, int]]:
    """The rows that a model of these languages can use, and how many were left out for each reason.

    A row needs an answer. With `marked`, marks will do, and with `unanswered` it needs neither.
    """
    documents, answers, marks, numbers = [], [], [], []
    left_out: Counter[str] = Counter()
    for number, file in enumerate(files):
        for example, answer in zip(file, answers_of(file, task), strict=True):
            text = example.review.text
            if answer is None and not unanswered and not (marked and example.marks is not None):
                left_out["no label"] += 1
            elif (language := language_of(text, example.review.language)) not in languages:
                left_out["another language" if _legible(text) else "no words"] += 1
            elif not is_legible(document := segment(text, language, casual=casual)):
                left_out["no words"] += 1
            else:
                documents.append(document)
                answers.append(answer or ())
                marks.append(example.marks)
                numbers.append(number)
    if not documents:
        raise InputError(f"No row can be used for {task}. Rows left out: {counted(left_out)}.")
    return Labelled(documents, answers, marks, np.array(numbers)), dict(left_out)


def counted(left_out: dict[str, int]) -> str:
    return ", ".join(f"{count:,} with {reason}" for reason, count in left_out.items()) or "none"


def table(answers: Sequence[Answer], classes: Sequence[str]) -> BoolArray:
    """(reviews, classes), true where the review has the class."""
    columns = {name: column for column, name in enumerate(classes)}
    marked = np.zeros((len(answers), len(classes)), bool)
    for row, answer in enumerate(answers):
        marked[row, [columns[name] for name in answer]] = True
    return marked
