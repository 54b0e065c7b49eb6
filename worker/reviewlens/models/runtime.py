"""ONNX Runtime sessions, on the device that was asked for and on no other."""

import ctypes
import logging
import os
import sys
from contextlib import redirect_stdout, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")  # It is read at import.

import numpy as np
import onnxruntime as ort
from numpy.typing import NDArray

from reviewlens.errors import ModelError
from reviewlens.models.graph import Graph
from reviewlens.settings import ExplainSettings, Precision

log = logging.getLogger(__name__)

CPU, CUDA = "CPUExecutionProvider", "CUDAExecutionProvider"


class Session:
    """One graph, ready to run. Threads may share it."""

    def __init__(self, session: Any) -> None:
        self._session = session
        self.inputs: dict[str, str] = {item.name: item.type for item in session.get_inputs()}

    def run(self, **inputs: NDArray[Any]) -> list[NDArray[Any]]:
        outputs: list[NDArray[Any]] = self._session.run(None, inputs)
        if not np.isfinite(outputs[0]).all():
            raise ModelError(
                "The model gave numbers that are not finite. If it runs in fp16, try --precision fp32."
            )
        return outputs


@dataclass(frozen=True)
class Runtime:
    """Where and how graphs run."""

    provider: str
    precision: Precision
    threads: int
    cache_dir: Path
    pads: bool = False  # Whether rows are padded to a few shapes, as a GPU wants.

    def session(self, graph: bytes | Path, *, threads: int = 1) -> Session:
        """Load a graph. One thread is the default, since rows are better shared out than single operators."""
        options = ort.SessionOptions()
        options.intra_op_num_threads = threads
        options.log_severity_level = 4  # Failures are raised, so the runtime need not print them too.
        options.enable_mem_pattern = False  # It keeps a plan for every shape that it has seen.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        try:
            session = ort.InferenceSession(graph, options, [self.provider], enable_fallback=0)
        except Exception as error:
            raise ModelError(f"ONNX Runtime cannot load the model on {self.provider}: {error}") from error
        if session.get_providers()[0] != self.provider:  # It falls back to the CPU without raising.
            raise ModelError(f"ONNX Runtime could not start {self.provider}.")
        return Session(session)


def choose_runtime(settings: ExplainSettings) -> Runtime:
    """The GPU if it works and is wanted, or else the CPU. Raises if `cuda` was asked for in vain."""
    threads = settings.threads or _usable_cores()
    if settings.device != "cpu":
        gpu = Runtime(CUDA, settings.precision, threads, settings.cache_dir, pads=True)
        try:
            _try_gpu(gpu)
        except ModelError as error:
            if settings.device == "cuda":
                raise ModelError(
                    f"--device cuda was asked for, but there is no working GPU. {error} CUDA needs the "
                    "reviewlens[cuda] extra and NVIDIA driver 580 or later. --device auto allows the CPU."
                ) from error
            log.info("running on the CPU: %s", error)
        else:
            return gpu
    return Runtime(CPU, settings.precision, threads, settings.cache_dir)


def _try_gpu(gpu: Runtime) -> None:
    if CUDA not in ort.get_available_providers():
        raise ModelError("This build of ONNX Runtime has no CUDA provider.")
    try:
        ctypes.CDLL("nvcuda.dll" if os.name == "nt" else "libcuda.so.1")
    except OSError as error:
        raise ModelError("No NVIDIA driver was found.") from error
    with redirect_stdout(sys.stderr):  # It prints its complaints, and standard output may carry results.
        ort.preload_dlls()
    graph = Graph()
    x = graph.input("x", np.float32, 2, 2)
    session = gpu.session(graph.serialize(y=graph.op("MatMul", x, x)))
    try:
        session.run(x=np.eye(2, dtype=np.float32))
    except Exception as error:
        raise ModelError(f"The GPU failed a trial run: {error}") from error


def _usable_cores() -> int:
    """The cores that this process may run on, within its container's CPU limit."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # No cgroup, or the quota is "max".
        quota, period = map(int, Path("/sys/fs/cgroup/cpu.max").read_text().split())
        cores = min(cores, -(-quota // period))
    return cores
