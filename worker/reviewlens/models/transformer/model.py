"""A transformer bundle, running."""

from functools import cached_property

import numpy as np

from reviewlens.arrays import FloatArray, IntArray, edges, owners, ranges
from reviewlens.errors import SettingsError
from reviewlens.models.batching import Batcher, Rectangle
from reviewlens.models.bundle import Bundle
from reviewlens.models.model import Rows
from reviewlens.models.runtime import CPU, Runtime, Session
from reviewlens.models.subword_model import SubwordModel
from reviewlens.models.subwords import Subwords, read_tokenizer
from reviewlens.models.tags import COLUMNS
from reviewlens.models.transformer.encoder import Extra
from reviewlens.models.transformer.graphs import graph_file

WEIGHTS_PER_SECOND = {"int8": 1.5e11, "fp32": 4e10}  # For a core. Only the order of size matters.
GPU_WEIGHTS_PER_SECOND = 5e12


class TransformerModel(SubwordModel):
    """A `Model` that is `Traceable` by AttnLRP."""

    methods = ("shapley", "lrp")

    def __init__(self, bundle: Bundle, runtime: Runtime) -> None:
        config, on_cpu = bundle.manifest.config, runtime.provider == CPU
        subwords = Subwords(read_tokenizer(bundle.folder))
        batcher = Batcher(subwords, config["positions"], pads=runtime.pads, threads=runtime.threads)
        super().__init__(bundle, runtime.provider, subwords, batcher)
        self.precision = ("int8" if on_cpu else "fp16") if runtime.precision == "auto" else runtime.precision
        if self.precision == "int8" and not on_cpu:
            raise SettingsError("int8 runs on the CPU only. Use --precision fp16, or --device cpu.")
        speed = (
            WEIGHTS_PER_SECOND.get(self.precision, 4e10) * runtime.threads
            if on_cpu
            else GPU_WEIGHTS_PER_SECOND
        )
        self.seconds_per_token = config["weights_per_token"] / speed + 2e-6
        self._runtime = runtime
        self._forward = self._session(self.precision, "")
        batcher.warm_up(self._run)

    def relevance(self, rows: Rows, directions: FloatArray) -> tuple[FloatArray, FloatArray]:
        session, start, labels = self._backward, len(self._subwords.prefix), directions.shape[1]

        def compute(new: IntArray) -> list[FloatArray]:
            def trace(rectangle: Rectangle) -> list[FloatArray]:
                chosen = np.resize(directions[new[rectangle.members]], (len(rectangle.ids), labels))
                return session.run(**self._inputs(rectangle), directions=chosen.astype(np.float32))

            outputs = {}
            for members, (logits, shares) in self._batcher.run(rows.take(new), trace):
                for line, row in enumerate(new[members].tolist()):
                    outputs[row] = np.append(logits[line], shares[line, start : start + rows.lengths[row]])
            return [outputs[row] for row in new.tolist()]

        outputs = [
            np.frombuffer(output, np.float32) for output in self._memo.recall(rows, compute, directions)
        ]
        return np.array([output[:labels] for output in outputs]), np.concatenate(
            [o[labels:] for o in outputs]
        )

    @cached_property
    def _backward(self) -> Session:
        # Gradients underflow in fp16.
        return self._session("fp32" if self.precision == "fp16" else self.precision, "lrp")

    def _session(self, precision: str, extra: Extra) -> Session:
        return self._runtime.session(graph_file(self.bundle, self._subwords, self._runtime, precision, extra))

    def _run(self, rectangle: Rectangle) -> FloatArray:
        return self._forward.run(**self._inputs(rectangle))[0]

    def _inputs(self, rectangle: Rectangle) -> dict[str, IntArray]:
        return {"ids": rectangle.ids} | ({"mask": rectangle.mask} if self._runtime.pads else {})


class TransformerTagger(TransformerModel):
    """A `Tagger`. The label comes from the first token, and the tags from the others."""

    def tag(self, rows: Rows) -> tuple[FloatArray, FloatArray]:
        session, starts = self._tagging, edges(rows.lengths)
        logits = np.empty((len(rows.lengths), len(self.bundle.manifest.labels)), np.float32)
        tags = np.empty((len(rows.ids), COLUMNS), np.float32)
        for members, (own, by_token) in self._batcher.run(rows, lambda r: session.run(**self._inputs(r))):
            lengths = rows.lengths[members]
            places = ranges(np.full(len(members), len(self._subwords.prefix)), lengths)
            logits[members] = own[: len(members)]
            tags[ranges(starts[members], lengths)] = by_token[owners(lengths), places]
        return logits, tags

    @cached_property
    def _tagging(self) -> Session:
        return self._session(self.precision, "tags")
