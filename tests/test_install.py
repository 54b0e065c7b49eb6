"""The package as a user gets it: installed outside the checkout, with no development extras."""

import os
import re
import shlex
import subprocess
import sys
from contextlib import ExitStack

import orjson
import pytest
from kafka import KafkaConsumer
from uv import find_uv_bin

from reviewlens.broker.child import Child
from reviewlens.broker.node import HOST, free_port
from tests.cluster.processes import eventually, get
from tests.data import ROOT

REVIEWS = (
    "review_id,product,review\nr-a,kettle,Lovely kettle. The lid broke.\nr-b,kettle,배송이 빨라서 좋아요\n"
)


def uv(*arguments):
    subprocess.run([find_uv_bin(), "--quiet", *arguments], check=True)


def install(folder, source):
    """Returns the environment variables of a shell in which the new virtual environment is active."""
    uv("venv", "--python", sys.executable, folder / "venv")
    uv("pip", "install", "--python", folder / "venv", f"reviewlens[broker,report] @ {source}")
    assert not list(folder.glob("venv/lib/*/site-packages/torch"))
    (folder / "reviews.csv").write_text(REVIEWS)
    return os.environ | {
        "PATH": f"{folder / 'venv' / 'bin'}{os.pathsep}{os.environ['PATH']}",
        "PYTHONPATH": "",
    }


@pytest.fixture(scope="module")
def from_wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    uv("build", "--wheel", "--out-dir", folder, ROOT)
    return folder, install(folder, next(folder.glob("*.whl")).as_uri())


@pytest.fixture(scope="module")
def from_git(tmp_path_factory):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    folder = tmp_path_factory.mktemp("git")
    return folder, install(folder, f"git+{ROOT.as_uri()}")


@pytest.mark.parametrize("source", ["from_wheel", "from_git"])
def test_demo_and_explain_run(source, request):
    folder, environment = request.getfixturevalue(source)

    def output(*arguments):
        return subprocess.check_output(
            ["reviewlens", *arguments], cwd=folder, env=environment, encoding="utf-8"
        )

    results = list(map(orjson.loads, output("explain", "reviews.csv").splitlines()))
    assert [(result["language"], bool(result["highlights"])) for result in results] == [
        ("en", True),
        ("ko", True),
    ]
    shown = output("demo")
    assert "positive" in shown and "negative" in shown and re.search("[가-힣]", shown)


def test_readme_commands_run(from_wheel, monkeypatch):
    folder, environment = from_wheel
    port, http_port = free_port(), free_port()
    environment = environment | {
        "REVIEWLENS_PORT": str(port),
        "REVIEWLENS_BOOTSTRAP_SERVERS": f"{HOST}:{port}",
        "REVIEWLENS_CONNECT_TIMEOUT_SECONDS": "120",
        "REVIEWLENS_HTTP_PORT": str(http_port),
        "REVIEWLENS_STATE_DIR": str(folder / "state"),
    }
    monkeypatch.chdir(folder)
    with ExitStack() as running:
        for index, line in enumerate(re.findall(r"^\$ (.*)", (ROOT / "README.md").read_text(), re.MULTILINE)):
            if line.endswith("&"):
                running.callback(Child(shlex.split(line)[:-1], folder / f"{index}.log", environment).stop)
            else:
                subprocess.run(line, shell=True, check=True, env=environment)
        assert "Lovely kettle" in (folder / "report.html").read_text()
        eventually(lambda: get(http_port, "/readyz")[0] == 200)
        options = {"auto_offset_reset": "earliest", "isolation_level": "read_committed"}
        consumer = KafkaConsumer("reviews.highlights", bootstrap_servers=f"{HOST}:{port}", **options)
        running.callback(consumer.close)
        assert {next(consumer).key, next(consumer).key} == {b"r-a", b"r-b"}
