import gzip
import sys

import pytest
from click.testing import CliRunner

from reviewlens.cli import main
from tests.report.results import json_lines, result

LINES = json_lines(
    [
        result(1, "배송 빨라요", keywords=[("빨라요", "opinion", "positive", 1)], language="ko"),
        result(2, "one\u2028two", "negative"),
    ]
)


@pytest.fixture(autouse=True)
def in_a_folder_of_its_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def report(tmp_path):
    def run(content, *arguments, name="results.jsonl"):
        (tmp_path / "results.jsonl").write_bytes(content)
        return CliRunner().invoke(main, ["report", name, *arguments], input=content, catch_exceptions=False)

    return run


@pytest.mark.parametrize(
    ("content", "name"),
    [
        (gzip.compress(LINES), "results.jsonl"),
        (LINES, "-"),
        (b"\xef\xbb\xbf" + LINES.replace(b"\n", b"\r\n\r\n"), "results.jsonl"),
        (LINES.decode().encode("utf-16"), "results.jsonl"),
    ],
    ids=["gzip", "standard input", "BOM and blank lines", "a PowerShell redirect"],
)
def test_each_way_of_saving_results_gives_the_same_report(report, tmp_path, content, name):
    assert "all 2 labelled reviews" in report(LINES).stderr
    assert report(content, "-o", "other.html", name=name).exit_code == 0
    assert (tmp_path / "other.html").read_bytes() == (tmp_path / "report.html").read_bytes()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"id": 1, "text": "a review"}\n', "line 1 is not a result"),
        (LINES + LINES[:50], "line 3 is not a result"),
        (LINES.replace(b'"schema":1', b'"schema":2'), "$.schema"),
        (LINES.replace(b'"value":[', b'"value":[1,'), "differ in length"),
        (gzip.compress(LINES)[:-20], "results.jsonl: Compressed file ended"),
        (b"", "nothing to report"),
    ],
    ids=["reviews", "cut short", "a later schema", "ragged words", "cut gzip", "empty"],
)
def test_bad_input_is_named_and_leaves_an_old_report_alone(report, tmp_path, content, message):
    (tmp_path / "report.html").write_text("old")
    outcome = report(content)
    assert outcome.exit_code == 1 and message in outcome.stderr
    assert (tmp_path / "report.html").read_text() == "old"


def test_the_report_never_overwrites_its_input(report, tmp_path):
    assert "overwrite its own input" in report(LINES, "-o", "./results.jsonl").stderr
    assert (tmp_path / "results.jsonl").read_bytes() == LINES


def test_a_missing_folder_is_named(report):
    assert "no folder nowhere" in report(LINES, "-o", "nowhere/report.html").stderr


def test_a_missing_chart_library_names_the_extra(report, monkeypatch):
    monkeypatch.setitem(sys.modules, "plotly", None)
    outcome = report(LINES)
    assert outcome.exit_code == 1 and "reviewlens[report]" in outcome.stderr
