"""Reads a transformers checkpoint into one naming scheme for all of the architectures."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import ml_dtypes  # noqa: F401 - It teaches NumPy bfloat16, which some checkpoints use.
import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from reviewlens.arrays import FloatArray
from reviewlens.errors import ModelError

Weights = dict[str, FloatArray]

ACTIVATIONS = {"gelu": "gelu", "gelu_new": "gelu_tanh", "gelu_pytorch_tanh": "gelu_tanh", "relu": "relu"}
PARTS = ("query", "key", "value", "mix", "mix_norm", "expand", "contract", "contract_norm")
BERT_LAYER = (
    *(f"encoder.layer.{{}}.attention.{part}" for part in ("self.query", "self.key", "self.value")),
    *(f"encoder.layer.{{}}.attention.output.{part}" for part in ("dense", "LayerNorm")),
    *(f"encoder.layer.{{}}.{part}" for part in ("intermediate.dense", "output.dense", "output.LayerNorm")),
)
DISTILBERT_LAYER = (
    *(f"transformer.layer.{{}}.attention.{part}_lin" for part in ("q", "k", "v", "out")),
    *(f"transformer.layer.{{}}.{part}" for part in ("sa_layer_norm", "ffn.lin1", "ffn.lin2")),
    "transformer.layer.{}.output_layer_norm",
)


@dataclass(frozen=True)
class Architecture:
    """Where an architecture keeps its weights."""

    prefix: str
    layer: tuple[str, ...]  # In the order of PARTS.
    pooler: str
    pooler_activation: str
    classifier: str


ROBERTA = Architecture("roberta", BERT_LAYER, "classifier.dense", "tanh", "classifier.out_proj")
ARCHITECTURES = {
    "bert": Architecture("bert", BERT_LAYER, "bert.pooler.dense", "tanh", "classifier"),
    "distilbert": Architecture("distilbert", DISTILBERT_LAYER, "pre_classifier", "relu", "classifier"),
    "roberta": ROBERTA,
    "xlm-roberta": ROBERTA,
}


@dataclass(frozen=True)
class Shape:
    """What a graph needs to know beyond the weights."""

    layers: int
    heads: int
    activation: str
    pooler_activation: str
    epsilon: float


def read_checkpoint(folder: Path, config: dict[str, Any], *, head: bool = True) -> tuple[Shape, Weights]:
    """Dense weights come out as (inputs, outputs). Position 0 is the first token's, whatever the model.

    Without `head`, it reads the encoder alone, which may have been saved with no prefix to its names.
    """
    architecture = ARCHITECTURES[config["model_type"]]
    shape = _shape(folder, config, architecture)
    stored = _tensors(folder)
    embeddings = f"{architecture.prefix}.embeddings"
    modules = {"norm": f"{embeddings}.LayerNorm"}
    if head:
        modules |= {"pooler": architecture.pooler, "classifier": architecture.classifier}
    else:
        stored |= {f"{architecture.prefix}.{name}": tensor for name, tensor in stored.items()}
    for layer in range(shape.layers):
        for part, theirs in zip(PARTS, architecture.layer, strict=True):
            modules[f"{layer}.{part}"] = f"{architecture.prefix}.{theirs.format(layer)}"
    try:
        weights = {"words": stored[f"{embeddings}.word_embeddings.weight"]}
        first = config.get("pad_token_id", 1) + 1 if architecture is ROBERTA else 0
        weights["positions"] = stored[f"{embeddings}.position_embeddings.weight"][first:]
        for ours, theirs in modules.items():
            weights[ours] = np.ascontiguousarray(stored[f"{theirs}.weight"].T)
            weights[f"{ours}.bias"] = stored[f"{theirs}.bias"]
    except KeyError as error:
        raise ModelError(
            f"{folder} has no weight {error}, so it is not a trained sequence classifier. "
            "`reviewlens train` fine-tunes an encoder into one."
        ) from error
    if (types := stored.get(f"{embeddings}.token_type_embeddings.weight")) is not None:
        weights["positions"] = weights["positions"] + types[0]
    return shape, weights


def _shape(folder: Path, config: dict[str, Any], architecture: Architecture) -> Shape:
    activation = config.get("hidden_act", config.get("activation", "gelu"))
    if activation not in ACTIVATIONS:
        raise ModelError(f"{folder} uses the activation {activation}. Export it to ONNX, and give that file.")
    if config.get("position_embedding_type", "absolute") != "absolute" or config.get("is_decoder"):
        raise ModelError(
            f"{folder} uses relative or causal attention. Export it to ONNX, and give that file."
        )
    return Shape(
        layers=config.get("num_hidden_layers") or config["n_layers"],
        heads=config.get("num_attention_heads") or config["n_heads"],
        activation=ACTIVATIONS[activation],
        pooler_activation=architecture.pooler_activation,
        epsilon=config.get("layer_norm_eps", 1e-12),
    )


def _tensors(folder: Path) -> Weights:
    tensors = {}
    for path in sorted(folder.glob("model*.safetensors")):
        try:
            shard = load_file(path)
        except SafetensorError as error:
            raise ModelError(f"{path} is damaged: {error}") from error
        for name, tensor in shard.items():
            name = name.replace("LayerNorm.gamma", "LayerNorm.weight").replace(
                "LayerNorm.beta", "LayerNorm.bias"
            )
            tensors[name] = tensor.astype(np.float32, copy=False)
    return tensors
