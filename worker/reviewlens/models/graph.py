"""A small builder of ONNX graphs, in which a tensor is its name."""

from pathlib import Path
from typing import Any

import numpy as np
import onnx
from numpy.typing import DTypeLike, NDArray
from onnx import helper, numpy_helper

IR_VERSION = 10  # onnx defaults to one that is newer than ONNX Runtime reads.
OPSETS = {"": 21, "com.microsoft": 1}

Operand = str | NDArray[Any]


def element_type(dtype: DTypeLike) -> int:
    return helper.np_dtype_to_tensor_dtype(np.dtype(dtype))


class Graph:
    """Collects nodes. An array given as an operand becomes a constant."""

    def __init__(self) -> None:
        opsets = [helper.make_opsetid(domain, version) for domain, version in OPSETS.items()]
        self._model = onnx.ModelProto(ir_version=IR_VERSION, opset_import=opsets)
        self._graph = self._model.graph
        self._graph.name = "reviewlens"

    def input(self, name: str, dtype: DTypeLike, *shape: int | str) -> str:
        self._graph.input.append(helper.make_tensor_value_info(name, element_type(dtype), shape))
        return name

    def constant(self, value: NDArray[Any]) -> str:
        name = f"constant{len(self._graph.initializer)}"
        self._graph.initializer.append(numpy_helper.from_array(np.asarray(value), name))
        return name

    def op(self, kind: str, *operands: Operand, **attributes: Any) -> str:
        """Add a node with one output. ONNX Runtime's own operators are named "com.microsoft.Name"."""
        return self.ops(1, kind, *operands, **attributes)[0]

    def ops(self, count: int, kind: str, *operands: Operand, **attributes: Any) -> list[str]:
        """Add a node with `count` outputs."""
        domain, _, kind = kind.rpartition(".")
        inputs = [operand if isinstance(operand, str) else self.constant(operand) for operand in operands]
        outputs = [f"{kind}{len(self._graph.node)}.{index}" for index in range(count)]
        self._graph.node.append(helper.make_node(kind, inputs, outputs, domain=domain, **attributes))
        return outputs

    def serialize(self, **outputs: str) -> bytes:
        """Finish the graph. Every output is cast to float32."""
        content: bytes = self._finish(outputs).SerializeToString()
        return content

    def save(self, path: Path, **outputs: str) -> None:
        """Like `serialize`, with the weights in a file beside the graph, to be mapped into memory."""
        onnx.save_model(self._finish(outputs), path, save_as_external_data=True, location=f"{path.name}.data")

    def _finish(self, outputs: dict[str, str]) -> onnx.ModelProto:
        for name, tensor in outputs.items():
            self._graph.node.append(helper.make_node("Cast", [tensor], [name], to=onnx.TensorProto.FLOAT))
            self._graph.output.append(helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None))
        return self._model
