import os
import signal
import subprocess
from contextlib import suppress

import psutil
import pytest

from reviewlens.cli.demo import SAMPLE
from tests.cluster.processes import REVIEWLENS, ended, eventually
from tests.tiny import tiny_transformer


@pytest.fixture
def demo(tmp_path):
    """Runs the demo, optionally sending it a signal once Kafka is up, and checks that it leaves nothing."""
    scratch, out, err = tmp_path / "scratch", tmp_path / "out", tmp_path / "err"
    scratch.mkdir()
    env = os.environ | {"TMPDIR": str(scratch), "REVIEWLENS_INPUT_TOPIC": "meant-for-a-real-cluster"}

    def run(*arguments, interrupt=None):
        command = [*REVIEWLENS, "demo", "--threads=1", *arguments]
        with out.open("wb") as stdout, err.open("wb") as stderr:
            process = subprocess.Popen(command, stdout=stdout, stderr=stderr, env=env)
        family = set()

        def over():
            with suppress(psutil.NoSuchProcess):
                family.update(psutil.Process(process.pid).children(recursive=True))
            return process.poll() is not None or (interrupt and "Sent" in err.read_text("utf-8"))

        try:
            eventually(over)
            if interrupt:
                process.send_signal(interrupt)
            process.wait(120)
        finally:
            process.kill()
        assert len(family) >= 4  # Kafka, the worker, and a watchdog for each.
        if interrupt == signal.SIGKILL:
            eventually(lambda: all(map(ended, family)))
        else:
            assert all(map(ended, family))
            assert not list(scratch.glob("reviewlens*"))
        return process.returncode, out.read_text("utf-8"), err.read_text("utf-8")

    return run


def test_sample_shows_both_languages_in_order_and_then_totals(demo, tmp_path):
    status, output, progress = demo(f"--model=en={tiny_transformer(tmp_path / 'model')}")
    assert status == 0, progress
    assert "model-written" in progress
    results, table = output.split("Keyword totals")
    count = len(SAMPLE.read_bytes().splitlines())
    assert [line.split()[0] for line in results.strip().split("\n\n")] == [f"r{n + 1}" for n in range(count)]
    assert "unsupported" not in results
    assert "[- 최악" in results
    totals = {words[0]: words[1] for line in table.splitlines() if len(words := line.split()) > 1}
    assert (totals["backpack"], totals["headphones"], totals["kettle"]) == ("7", "7", "6")


def test_own_file_with_an_edit_and_markup(demo, tmp_path):
    file = tmp_path / "mine.jsonl"
    line = '{"id": 1, "product_id": "[/red]", "text": "%s"}\n'
    file.write_text(line % "정말 좋아요" + line % "최악이에요", "utf-8")
    status, output, progress = demo(file, "--model=ko-dnn")
    assert status == 0, progress
    assert "[/red] 1 -1" in " ".join(output.split("Keyword totals")[1].split())


def test_workers_failure_is_the_demos_error(demo, tmp_path):
    status, _, progress = demo(f"--model={tmp_path / 'absent'}")
    assert status == 1
    assert progress.splitlines()[-1].startswith("Error: There is no model at")


@pytest.mark.parametrize("interrupt", [signal.SIGTERM, signal.SIGKILL])
def test_interrupted_demo_leaves_no_process(demo, interrupt):
    status, _, progress = demo("--model=ko-dnn", interrupt=interrupt)
    assert status != 0
    assert "Traceback" not in progress
