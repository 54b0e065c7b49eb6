"""Any classifier that its user has exported to ONNX, with its tokenizer and `config.json` beside it."""

import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from reviewlens.arrays import FloatArray, IntArray
from reviewlens.errors import ModelError
from reviewlens.models.batching import Batcher, Rectangle
from reviewlens.models.bundle import Bundle, file_digest, sealed
from reviewlens.models.description import SIDE_FILES, describe, read_json
from reviewlens.models.runtime import Runtime, Session
from reviewlens.models.subword_model import SubwordModel
from reviewlens.models.subwords import Subwords, languages_of, read_tokenizer

INPUTS = ("input_ids", "attention_mask", "token_type_ids")
TRIALS = ("not bad at all but slow", "a very good buy for me", "it broke on the first day")


class OnnxModel(SubwordModel):
    """A `Model` whose graph is a black box."""

    precision = "as exported"

    def __init__(self, bundle: Bundle, runtime: Runtime) -> None:
        config = bundle.manifest.config
        subwords = Subwords(read_tokenizer(bundle.folder))
        self._session = runtime.session(bundle.folder / config["graph"])
        ids = _trial_rows(subwords)
        started = time.perf_counter()
        together = _logits(self._session, ids, np.ones_like(ids))
        self.seconds_per_token = (time.perf_counter() - started) / ids.size / runtime.threads
        apart = np.concatenate([_logits(self._session, row, np.ones_like(row)) for row in ids[:, None]])
        # Stock dynamic int8 lets rows change each other's logits, so such a graph gets one row at a time.
        alone = not np.allclose(together, apart, rtol=0, atol=1e-2 if runtime.pads else 0)
        pads = runtime.pads and not alone and "attention_mask" in self._session.inputs
        batcher = Batcher(subwords, config["positions"], pads=pads, threads=runtime.threads, alone=alone)
        super().__init__(bundle, runtime.provider, subwords, batcher)
        batcher.warm_up(self._run)

    def _run(self, rectangle: Rectangle) -> FloatArray:
        return _logits(self._session, rectangle.ids, rectangle.mask)


def onnx_bundle(graph: Path, name: str, runtime: Runtime) -> Bundle:
    """A bundle that reads the user's files where they are. Exporters often put the graph in `onnx/`."""
    folder = (
        graph.parent
        if (graph.parent / "config.json").exists() or graph.parent.name != "onnx"
        else graph.parents[1]
    )
    config, tokenizer, session = (
        read_json(folder / "config.json"),
        read_tokenizer(folder),
        runtime.session(graph),
    )
    if "input_ids" not in session.inputs or not set(session.inputs) <= set(INPUTS):
        raise ModelError(
            f"{graph} takes {', '.join(session.inputs)}. A classifier takes {', '.join(INPUTS)}."
        )
    ids = _trial_rows(Subwords(tokenizer))
    try:
        logits = _logits(session, ids, np.ones_like(ids))
    except Exception as error:
        raise ModelError(
            f"{graph} failed a trial. Export it with dynamic batch and length axes. {error}"
        ) from error
    if logits.ndim != 2:
        raise ModelError(f"{graph} is not a text classifier: its first output is not (rows, labels).")
    files = [*graph.parent.glob(f"{graph.name}*"), *filter(Path.exists, map(folder.joinpath, SIDE_FILES))]
    manifest = replace(
        describe(name, "onnx", config, logits.shape[1], languages_of(tokenizer)),
        # RoBERTa and its kin count two positions that they cannot use.
        config={
            "graph": graph.relative_to(folder).as_posix(),
            "positions": config.get("max_position_embeddings", 514) - 2,
        },
        files={path.relative_to(folder).as_posix(): file_digest(path) for path in files},
    )
    return Bundle(folder, sealed(manifest))


def _trial_rows(subwords: Subwords) -> IntArray:
    rows = [subwords.encode(text) for text in TRIALS]
    return np.array([row[: min(map(len, rows))] for row in rows])


def _logits(session: Session, ids: IntArray, mask: IntArray) -> FloatArray:
    given = dict(zip(INPUTS, (ids, mask, np.zeros_like(ids)), strict=True))
    types = {"tensor(int32)": np.int32, "tensor(float)": np.float32}
    return session.run(
        **{name: given[name].astype(types.get(kind, np.int64)) for name, kind in session.inputs.items()}
    )[0]
