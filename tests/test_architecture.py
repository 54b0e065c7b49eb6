import ast

import pytest

from tests.data import ROOT

PACKAGE = ROOT / "worker" / "reviewlens"

# A part may import only from the parts after it, and from none on its own line.
LAYERS = [
    ["__main__"],
    ["cli"],
    ["demo"],
    ["stream", "training", "report", "broker"],
    ["__init__"],
    ["explainer", "stats", "files"],
    ["routing"],
    ["pipeline"],
    ["results", "reading", "digest"],
    ["verdicts"],
    ["highlight", "attribution"],
    ["models"],
    ["text"],
    ["records", "terminal", "marked"],
    ["settings"],
    ["messages", "arrays", "errors"],
]
DEPTH = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}
KEEPERS = {
    "aiokafka": {"stream"},
    "faust": {"stream"},
    "kafka": {"stream"},
    "onnx": {"models"},
    "onnxruntime": {"models"},
    "torch": {"training"},
    "transformers": {"training"},
}
NOTEBOOK_DISPLAY = ("messages", "marked")  # A result draws itself.


def imports(path):
    for node in ast.walk(ast.parse(path.read_text())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{path} has a relative import"
            yield node.module


@pytest.mark.parametrize(
    "part", sorted({path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py")})
)
def test_imports_point_one_way(part):
    name, place = part.removesuffix(".py"), PACKAGE / part
    for path in place.rglob("*.py") if place.is_dir() else [place]:
        for module in imports(path):
            library, other = [*module.split("."), "__init__"][:2]
            if library != "reviewlens":
                assert name in KEEPERS.get(library, {name}), f"{path} imports {library}"
            elif other != name and (name, other) != NOTEBOOK_DISPLAY:
                assert DEPTH[other] > DEPTH[name], f"{path} imports {module}"
