"""The libraries that the `report` extra installs."""

from importlib.util import find_spec

from reviewlens.errors import SettingsError


def require(package: str) -> None:
    """Fail, with the way out, if `package` is not installed."""
    if find_spec(package) is None:
        raise SettingsError(f"Charts need {package}, which is missing: pip install 'reviewlens[report]'.")
