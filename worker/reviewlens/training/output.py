"""The folder of a new bundle, which appears whole or not at all."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from reviewlens.errors import SettingsError


@contextmanager
def new_folder(output: Path) -> Iterator[Path]:
    """A draft that becomes `output` if the block ends well. A path that cannot be used is refused at once."""
    target = output.resolve()
    try:
        if target.exists() and (target.is_file() or any(target.iterdir())):
            raise SettingsError(
                f"{output} already exists. A bundle is never overwritten: give --output a new folder."
            )
        target.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=f".{target.name}.", dir=target.parent) as private:
            draft = Path(private, "bundle")
            draft.mkdir()
            yield draft
            if target.exists():
                target.rmdir()
            draft.rename(target)
    except OSError as error:
        raise SettingsError(f"The bundle cannot be written to {output}: {error}") from error
