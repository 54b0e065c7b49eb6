import orjson
from jsonschema import Draft202012Validator

from tests.data import ROOT


def validate(name, values):
    validator = Draft202012Validator(orjson.loads((ROOT / "schemas" / f"{name}.schema.json").read_bytes()))
    values = list(values)
    assert values
    for value in values:
        validator.validate(value)
