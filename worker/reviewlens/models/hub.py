"""Downloads from the Hugging Face hub."""

import logging
from pathlib import Path

from huggingface_hub import snapshot_download

from reviewlens.errors import ModelError
from reviewlens.models.description import SIDE_FILES, read_json
from reviewlens.models.transformer.checkpoint import ARCHITECTURES

log = logging.getLogger(__name__)


def download(name: str) -> Path:
    """The folder of `owner/model` or `owner/model@revision`. Weights that cannot be used are not fetched."""
    log.info("fetching %s", name)
    folder = _fetch(name, SIDE_FILES)
    if read_json(folder / "config.json").get("model_type") in ARCHITECTURES:
        _fetch(name, ["model*.safetensors"])
    return folder


def _fetch(name: str, patterns: list[str]) -> Path:
    repository, _, revision = name.partition("@")
    try:
        return Path(snapshot_download(repository, revision=revision or None, allow_patterns=patterns))
    except Exception as error:  # Its HTTP client's errors pass through, beside its own.
        cause = str(error).strip().partition("\n")[0]
        raise ModelError(
            f"{name} is not a built-in model or a folder, and the hub did not give it: {cause}"
        ) from error
