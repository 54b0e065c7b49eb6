"""Folders in the cache that are made once, whole or not at all, however many processes want them."""

import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from reviewlens.errors import ModelError


def made_once(folder: Path, make: Callable[[Path], object]) -> Path:
    """`folder`, filled by `make` if it is not there yet. A full cache may be read-only."""
    if folder.exists():
        return folder
    draft = folder.with_name(f"{folder.name}.draft")
    try:
        folder.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            if not folder.exists():
                shutil.rmtree(draft, ignore_errors=True)
                draft.mkdir()
                make(draft)
                draft.rename(folder)
    except OSError as error:
        raise ModelError(f"Cannot make {folder}: {error}. Give --cache-dir a writable folder.") from error
    return folder
