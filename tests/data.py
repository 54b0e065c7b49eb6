"""Public review data, kept beside the checkout. Tests that need it skip without it."""

import gzip
from itertools import islice
from pathlib import Path

import orjson
import pytest

ROOT = Path(__file__).parent.parent
DATA = ROOT.parent / "shared" / "data"


def data_path(*parts):
    path = DATA.joinpath(*parts)
    if not path.exists():
        pytest.skip(f"{'/'.join(parts)} is not beside the checkout")
    return path


def rows(name, split, count=None):
    with gzip.open(data_path(name, f"{split}.jsonl.gz")) as lines:
        return [orjson.loads(line) for line in islice(lines, count)]
