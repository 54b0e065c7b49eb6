"""From a model's name to the running model."""

import hashlib
from importlib import import_module
from pathlib import Path
from urllib.parse import quote

from reviewlens.errors import ModelError
from reviewlens.models.bundle import FORMAT, MANIFEST, Bundle, file_digest, open_bundle
from reviewlens.models.model import Model
from reviewlens.models.runtime import Runtime
from reviewlens.models.store import made_once

BUILTIN = Path(__file__).parent.parent / "builtin"
TAGGERS = {"en": "en-reviews", "ko": "ko-reviews"}  # Each language's default model.

# Imported when needed, so that a Korean model does not wait for the transformer's libraries.
FAMILIES = {
    "transformer": ("transformer.model", "TransformerModel"),
    "onnx": ("onnx_file", "OnnxModel"),
    "polarity": ("polarity", "PolarityModel"),
    "cnn": ("cnn", "CnnModel"),
    "transformer-tagger": ("transformer.model", "TransformerTagger"),
    "cnn-tagger": ("gated", "GatedTagger"),
}


def load_model(name: str, runtime: Runtime) -> Model:
    """A built-in name, a bundle, a transformers folder, an ONNX file or a hub name, in that order."""
    return start_model(find_bundle(name, runtime), runtime)


def start_model(bundle: Bundle, runtime: Runtime) -> Model:
    module, kind = FAMILIES[bundle.manifest.family]
    model: Model = getattr(import_module(f"{__package__}.{module}"), kind)(bundle, runtime)
    return model


def builtin_names() -> list[str]:
    return sorted(path.parent.name for path in BUILTIN.glob(f"*/{MANIFEST}"))


def find_bundle(name: str, runtime: Runtime) -> Bundle:
    """A hub model is converted once, and from then on the hub is not asked: a restart keeps the model."""
    path = BUILTIN / name if name in builtin_names() else Path(name).expanduser()
    if (path / MANIFEST).exists():
        return open_bundle(path)
    if graph := _own_graph(path):
        from reviewlens.models.onnx_file import onnx_bundle

        return onnx_bundle(graph, path.resolve().name, runtime)
    if path.exists():
        name, key = path.resolve().name, _folder_key(path)
    elif path.is_absolute() or name.startswith(".") or path.suffix == ".onnx":
        raise ModelError(f"There is no model at {path}. The built-in ones are {', '.join(builtin_names())}.")
    else:
        key = quote(name, safe="")

    def make(folder: Path) -> None:
        from reviewlens.models.hub import download
        from reviewlens.models.transformer.convert import convert

        convert(path if path.exists() else download(name), folder, name)

    return open_bundle(made_once(runtime.cache_dir / "bundles" / f"{key}-v{FORMAT}", make))


def _own_graph(path: Path) -> Path | None:
    """An ONNX file, or the one in a folder that has no weights which could be converted."""
    if path.is_file():
        return path
    if graphs := [graph for graph in (path / "model.onnx", path / "onnx/model.onnx") if graph.exists()]:
        from reviewlens.models.transformer.convert import convertible

        return None if convertible(path) else graphs[0]
    return None


def _folder_key(folder: Path) -> str:
    if not (folder / "config.json").exists():
        raise ModelError(f"{folder} is not a model: it has no {MANIFEST}, config.json or model.onnx.")
    files = sorted(path for path in folder.iterdir() if path.suffix in (".json", ".txt", ".safetensors"))
    content = "".join([folder.resolve().name, *map(file_digest, files)])
    return hashlib.sha256(content.encode()).hexdigest()[:16]
