"""A model whose answers another model learns from."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

import numpy as np
import orjson
from rich.progress import Progress

from reviewlens.arrays import edges
from reviewlens.messages import NEGATIVE, NEUTRAL, POSITIVE
from reviewlens.models.store import made_once
from reviewlens.pipeline import Pipeline
from reviewlens.text import Document
from reviewlens.text.document import word_counts
from reviewlens.training.labelled import Labelled
from reviewlens.training.predictions import LABELLED_AT_ONCE, batches, predict
from reviewlens.training.tagging.targets import Said


def answered_by(teacher: Pipeline, rows: Labelled, progress: Progress) -> Labelled:
    """The rows, with the teacher's labels for those that have none."""
    missing = np.array([not answer for answer in rows.answers])
    if not missing.any():
        return rows
    given = iter(predict(teacher, rows.where(missing), progress).answers)
    return replace(rows, answers=[answer or next(given) for answer in rows.answers])


def said_by(
    teacher: Pipeline, documents: Sequence[Document], cache_dir: Path, progress: Progress
) -> list[Said]:
    """A sentiment model's probabilities, with its tagger's. They are slow to get, so the cache keeps them."""
    assert teacher.tagger

    def make(folder: Path) -> None:
        read = [teacher.read(batch) for batch in batches(documents, LABELLED_AT_ONCE, progress, "Teaching")]
        chances = teacher.judge.decide(np.concatenate([logits for logits, _ in read])).probabilities
        np.save(folder / "chances.npy", chances)
        np.save(
            folder / "tags.npy",
            np.concatenate([tags for _, tags in read if tags is not None], dtype=np.float16),
        )

    models = teacher.model.bundle.ref, teacher.tagger.bundle.ref
    key = sha256(orjson.dumps([models, [document.starts for document in documents]]))
    key.update("\0".join(document.text for document in documents).encode(errors="replace"))
    folder = made_once(cache_dir / "teachers" / key.hexdigest()[:16], make)
    chances = dict(zip(teacher.judge.classes, np.load(folder / "chances.npy").T, strict=True))
    positive = chances[POSITIVE] / np.maximum(chances[POSITIVE] + chances[NEGATIVE], 1e-30)
    tags = np.split(np.load(folder / "tags.npy"), edges(word_counts(documents))[1:-1])
    return list(map(Said, positive.tolist(), chances.get(NEUTRAL, 0 * positive).tolist(), tags))
