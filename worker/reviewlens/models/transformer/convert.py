"""Turns a transformers classifier into a bundle, without torch."""

from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from safetensors.numpy import save_file

from reviewlens.errors import ModelError
from reviewlens.models.bundle import Bundle, save_bundle
from reviewlens.models.description import describe, read_json
from reviewlens.models.subwords import TOKENIZER, languages_of, read_tokenizer
from reviewlens.models.transformer.checkpoint import ARCHITECTURES, Shape, Weights, read_checkpoint
from reviewlens.models.weights import WEIGHTS


def convertible(source: Path) -> bool:
    kind = read_json(source / "config.json").get("model_type")
    return kind in ARCHITECTURES and any(source.glob("model*.safetensors"))


def convert(source: Path, folder: Path, name: str) -> Bundle:
    """Write the classifier in `source` as a bundle in `folder`."""
    config = read_json(source / "config.json")
    if (kind := config.get("model_type")) not in ARCHITECTURES:
        raise ModelError(
            f"{name} is of the type {kind}. The types that are converted are {', '.join(ARCHITECTURES)}. "
            "For another, give its ONNX file, with tokenizer.json and config.json beside it."
        )
    if not any(source.glob("model*.safetensors")):
        raise ModelError(
            f"{name} has no model.safetensors. Pickled weights are not read, as they can run code."
        )
    shape, weights = read_checkpoint(source, config)
    tokenizer = read_tokenizer(source)
    if tokenizer.get_vocab_size() > len(weights["words"]):
        raise ModelError(
            f"The tokenizer of {name} has more tokens than the model has. Is it another model's?"
        )
    manifest = describe(name, "transformer", config, len(weights["classifier.bias"]), languages_of(tokenizer))
    folder.mkdir(parents=True, exist_ok=True)
    tokenizer.save(str(folder / TOKENIZER))
    save_file(weights, folder / WEIGHTS)
    (folder / WEIGHTS).chmod((folder / TOKENIZER).stat().st_mode)  # safetensors writes for its owner only.
    return save_bundle(folder, replace(manifest, config=sizes_of(shape, weights)), [TOKENIZER, WEIGHTS])


def sizes_of(shape: Shape, weights: Weights) -> dict[str, Any]:
    """What a manifest says of the network."""
    return {
        "shape": asdict(shape),
        "positions": len(weights["positions"]),
        "weights_per_token": sum(weight.size for name, weight in weights.items() if name[0].isdigit()),
    }
