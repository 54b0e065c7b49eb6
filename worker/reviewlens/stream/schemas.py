"""The JSON Schema of each topic. `python -m reviewlens.stream.schemas FOLDER` writes them."""

import sys
from pathlib import Path
from typing import Any

import msgspec
import orjson

from reviewlens.messages import MAX_TEXT_CHARACTERS, Result, Review
from reviewlens.records.values import MAX_ID_CHARACTERS
from reviewlens.stats.mentions import Mention
from reviewlens.stats.totals import Totals
from reviewlens.stream.dead_letters import DeadLetter
from reviewlens.stream.layout import Layout

DIALECT = "https://json-schema.org/draft/2020-12/schema"


def schemas() -> dict[str, dict[str, Any]]:
    """By file name. They allow unknown fields, since a field may be added without a new `schema` number."""
    kinds = {"review": Review, "result": Result, "totals": Totals, "dead-letter": DeadLetter}
    made = {name: _schema(kind) for name, kind in kinds.items()}
    (mention, layout), definitions = msgspec.json.schema_components([Mention, Layout])
    made["mention"] = {"$schema": DIALECT, "anyOf": [mention, layout], "$defs": definitions}
    # The input is read more freely than its type says.
    fields = made["review"]["properties"]
    fields["id"] = {"type": ["string", "integer"], "minLength": 1, "maxLength": MAX_ID_CHARACTERS}
    fields["product_id"] = {"type": ["string", "integer", "null"], "maxLength": MAX_ID_CHARACTERS}
    fields["text"]["maxLength"] = MAX_TEXT_CHARACTERS
    fields["timestamp"] = {"type": ["string", "number", "null"]}
    return {f"{name}.schema.json": schema for name, schema in made.items()}


def _schema(kind: type) -> dict[str, Any]:
    definitions = msgspec.json.schema(kind)["$defs"]
    return {"$schema": DIALECT, **definitions.pop(kind.__name__), "$defs": definitions}


if __name__ == "__main__":
    for file_name, content in schemas().items():
        Path(sys.argv[1], file_name).write_bytes(orjson.dumps(content, option=orjson.OPT_INDENT_2) + b"\n")
