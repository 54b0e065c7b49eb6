"""A real BERT classifier, with random weights and small enough to run thousands of reviews a second."""

import string

import numpy as np
import orjson
from safetensors.numpy import save_file

WORDS = "the a is it and but not very good bad great awful love hate battery screen price quality broke works"
LETTERS = string.ascii_lowercase + string.digits
VOCABULARY = [
    *["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"],
    *dict.fromkeys([*WORDS.split(), *LETTERS, *string.punctuation]),
    *(f"##{letter}" for letter in LETTERS),
]


def tiny_transformer(folder, seed=0, labels=("negative", "positive"), **config):
    """Write the model into `folder`, as transformers would, and return the folder."""
    sizes = {"hidden_size": 16, "intermediate_size": 32, "num_hidden_layers": 1, "num_attention_heads": 2}
    config = {"model_type": "bert", "vocab_size": len(VOCABULARY), **sizes, **config}
    config["id2label"] = {str(index): label for index, label in enumerate(labels)}
    hidden, wide = config["hidden_size"], config["intermediate_size"]
    random, weights = np.random.default_rng(seed), {}

    def dense(name, outputs, inputs, gain=1.0):
        weights[f"{name}.weight"] = random.standard_normal((outputs, inputs), np.float32) * gain / inputs**0.5
        weights[f"{name}.bias"] = np.zeros(outputs, np.float32)

    def norm(name):
        weights[f"{name}.weight"], weights[f"{name}.bias"] = np.ones(hidden), np.zeros(hidden)

    for table, size, spread in (
        ("word", config["vocab_size"], 1),
        ("position", 512, 0.1),
        ("token_type", 2, 0),
    ):
        weights[f"bert.embeddings.{table}_embeddings.weight"] = random.normal(0, spread, (size, hidden))
    weights["bert.embeddings.word_embeddings.weight"][2:4] *= 0.1
    norm("bert.embeddings.LayerNorm")
    for index in range(config["num_hidden_layers"]):
        layer = f"bert.encoder.layer.{index}"
        for part in "self.query", "self.key", "self.value":
            dense(f"{layer}.attention.{part}", hidden, hidden)
        dense(f"{layer}.attention.output.dense", hidden, hidden, gain=4 / config["num_hidden_layers"])
        dense(f"{layer}.intermediate.dense", wide, hidden)
        dense(f"{layer}.output.dense", hidden, wide)
        norm(f"{layer}.attention.output.LayerNorm")
        norm(f"{layer}.output.LayerNorm")
    dense("bert.pooler.dense", hidden, hidden)
    dense("classifier", len(labels), hidden, gain=4)

    folder.mkdir(parents=True, exist_ok=True)
    save_file(
        {name: weight.astype(np.float32) for name, weight in weights.items()}, folder / "model.safetensors"
    )
    (folder / "config.json").write_bytes(orjson.dumps(config))
    (folder / "vocab.txt").write_text("\n".join(VOCABULARY) + "\n")
    return folder
