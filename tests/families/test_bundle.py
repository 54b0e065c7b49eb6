import shutil

import orjson
import pytest

from reviewlens.errors import ModelError
from reviewlens.models.bundle import MANIFEST, open_bundle
from reviewlens.models.load import BUILTIN


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(BUILTIN / "ko-dnn", tmp_path / "copy")


def edited(folder, **fields):
    (folder / MANIFEST).write_bytes(orjson.dumps(orjson.loads((folder / MANIFEST).read_bytes()) | fields))
    return open_bundle(folder)


def test_the_digest_follows_the_thresholds_but_not_the_name(folder):
    digest = open_bundle(folder).manifest.digest
    assert edited(folder, name="mine").manifest.digest == digest
    assert edited(folder, thresholds={"highlight": 9}).manifest.digest != digest


def test_changed_weights_are_refused(folder):
    with (folder / "weights.safetensors").open("ab") as file:
        file.write(b"\0")
    with pytest.raises(ModelError, match="has changed"):
        open_bundle(folder)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"format": 2}, "has format 2"),
        ({"files": {"../other": ""}}, "outside it"),
        ({"polarity": [1]}, "a polarity for each label"),
        ({"thresholds": {"negative": 1}}, "above the positive"),
    ],
)
def test_a_manifest_that_cannot_be_right_is_refused(folder, fields, message):
    with pytest.raises(ModelError, match=message):
        edited(folder, **fields)
