"""A folder for this process's ledgers."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

from filelock import FileLock, Timeout

from reviewlens.errors import SettingsError


@contextmanager
def state_folder(state_dir: Path, prefix: str) -> Iterator[Path]:
    """Workers may share a state_dir. Each takes the first numbered folder that no other has locked."""
    for number in count():
        folder = state_dir / f"{prefix}.{number}"
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = FileLock(folder / "lock").acquire(blocking=False)
        except Timeout:
            continue
        except OSError as error:
            raise SettingsError(
                f"Cannot keep state in {folder}: {error.strerror}. Pass --state-dir."
            ) from error
        with lock:
            yield folder
        return
