import subprocess
import sys

import orjson
import pytest

from reviewlens import Explainer, Review

REVIEWS = [
    {"id": "b", "text": "배송이 빨라서 좋아요"},
    {"id": 7, "text": "  "},
    {"id": "a", "text": "완전 불만족"},
]
LINES = b"".join(orjson.dumps(review) + b"\n" for review in REVIEWS)


def run(*arguments, stdin=LINES):
    return subprocess.run(
        [sys.executable, "-m", "reviewlens", *map(str, arguments)], input=stdin, capture_output=True
    )


def test_piped_output_is_the_api_results_in_order():
    done = run("explain", "-")
    expected = Explainer().explain([Review(**review) for review in REVIEWS])
    assert (done.returncode, done.stdout.splitlines()) == (0, list(map(orjson.dumps, expected)))


def test_line_on_standard_input_is_answered_before_the_next_comes():
    command = [sys.executable, "-m", "reviewlens", "explain", "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0) as process:
        for review in REVIEWS:
            process.stdin.write(orjson.dumps(review) + b"\n")
            assert orjson.loads(process.stdout.readline())["id"] == review["id"]


def test_flag_beats_variable_beats_config_file(tmp_path, monkeypatch):
    (config := tmp_path / "reviewlens.toml").write_text(
        'model = "ko-dnn"\nmethod = "shapley"\nhttp-port = 9000\n'
    )

    def used(*flags):
        result = orjson.loads(run("explain", "-", "--config", config, *flags).stdout.splitlines()[0])
        return result["model"]["name"], result["method"]

    assert used() == ("ko-dnn", "shapley")
    monkeypatch.setenv("REVIEWLENS_METHOD", "lrp")
    assert used() == ("ko-dnn", "lrp")
    assert used("--method", "shapley") == ("ko-dnn", "shapley")


@pytest.mark.parametrize(
    ("content", "cause"), [("bugdet = 3", b"not settings: bugdet"), ("budget 3", b"not TOML")]
)
def test_bad_config_file_is_named(tmp_path, content, cause):
    (config := tmp_path / "reviewlens.toml").write_text(content)
    done = run("explain", "-", "--config", config)
    assert done.returncode == 1 and cause in done.stderr and b"Traceback" not in done.stderr


def test_plot_is_saved_beside_the_results(tmp_path):
    done = run("explain", "-", "--plot", tmp_path / "plot.svg")
    assert len(done.stdout.splitlines()) == 3 and b"<svg" in (tmp_path / "plot.svg").read_bytes()


def test_explaining_imports_no_torch_and_no_kafka():
    code = "import sys, reviewlens; reviewlens.Explainer().explain_text('좋아요'); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "onnxruntime" in loaded and not {"torch", "transformers", "kafka", "faust"} & set(loaded)
