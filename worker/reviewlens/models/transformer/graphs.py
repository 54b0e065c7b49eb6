"""Builds a bundle's graph for one precision and purpose, once, in the cache."""

from pathlib import Path

import numpy as np

from reviewlens.arrays import FloatArray
from reviewlens.models.bundle import Bundle
from reviewlens.models.runtime import Runtime
from reviewlens.models.store import made_once
from reviewlens.models.subwords import Subwords
from reviewlens.models.transformer.checkpoint import Shape, Weights
from reviewlens.models.transformer.encoder import Encoder, Extra
from reviewlens.models.transformer.products import (
    FloatProducts,
    Int8Products,
    Products,
    signed_weights_are_exact,
)
from reviewlens.models.weights import read_weights

VERSION = 5  # Raise it with any change to the graphs, so that cached ones are built again.

# Outlying channels belong to the model more than to the text, so a few varied lines find them.
CALIBRATION = (
    "",
    "Great!",
    "not",
    "the of and",
    "Awful, returned it.",
    "Works well, and arrived on time.",
    "I would not buy this again: the handle broke after 2 days.",
    "The soup was cold but our waiter could not have been kinder.",
    "A slow, beautiful film with a script that never quite earns its ending.",
    "Why was my card charged twice? I have written three times and nobody has answered!",
    "It is okay for the price, I suppose, though the battery lasts only about five hours "
    "and the case feels cheap.",
    "My daughter loves this book. We read it every night, and the pictures are lovely. Highly recommended.",
    "배송은 빨랐는데 품질이 별로예요. 그래도 가격은 만족합니다.",
    "Très bon produit. Leider zu klein. No lo recomiendo.",
)


def graph_file(bundle: Bundle, subwords: Subwords, runtime: Runtime, precision: str, extra: Extra) -> Path:
    """A graph with the output `logits`, and then each token's relevance or tags if `extra` asks for them."""
    signed = precision != "int8" or signed_weights_are_exact(runtime)

    def build(folder: Path) -> None:
        shape, weights = Shape(**bundle.manifest.config["shape"]), read_weights(bundle)
        products: Products
        if precision == "int8":
            products = Int8Products(_ranges(shape, weights, subwords, runtime), signed=signed)
        else:
            products = FloatProducts(np.float16 if precision == "fp16" else np.float32)
        encoder = Encoder(shape, weights, products, padded=runtime.pads, extra=extra)
        outputs = {extra: encoder.relevance() if extra == "lrp" else encoder.tags()} if extra else {}
        encoder.graph.save(folder / "graph.onnx", logits=encoder.logits, **outputs)

    traits = {"unsigned": not signed, "padded": runtime.pads, extra: bool(extra)}
    name = "-".join([bundle.manifest.digest, f"v{VERSION}", precision, *filter(traits.get, traits)])
    return made_once(runtime.cache_dir / "graphs" / name, build) / "graph.onnx"


def _ranges(shape: Shape, weights: Weights, subwords: Subwords, runtime: Runtime) -> dict[str, FloatArray]:
    """The largest magnitude in each input channel of each product, over the calibration lines."""
    lines = [subwords.encode(line) for line in CALIBRATION]
    used = np.unique(np.concatenate(lines))  # The rest of the vocabulary would only fill memory.
    products = FloatProducts(np.float32)
    graph = Encoder(shape, weights | {"words": weights["words"][used]}, products, padded=False).graph
    largest = {
        f"range.{site}": graph.op("ReduceMax", graph.op("Abs", x), np.array([0, 1]), keepdims=0)
        for site, x in products.inputs.items()
    }
    session = runtime.session(graph.serialize(**largest))
    seen = [session.run(ids=np.searchsorted(used, line)[None]) for line in lines]
    return {site: np.max(ranges, axis=0) for site, *ranges in zip(products.inputs, *seen, strict=True)}
