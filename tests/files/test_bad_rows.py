import os
import subprocess
import sys

import click
import pytest
from click.testing import CliRunner

from reviewlens.cli.options import options
from reviewlens.cli.reading import file_argument, reading
from reviewlens.errors import InputError
from reviewlens.files import FileSettings, read_reviews

GOOD = '{"text": "Good"}\n'


@click.command()
@file_argument
@options(files=FileSettings)
def count(file, files):
    with reading(file, files, "Counting") as reviews:
        click.echo(len({review.id for review in reviews}))


@pytest.fixture
def damaged(tmp_path):
    (path := tmp_path / "a.jsonl").write_text(GOOD * 900 + '{"text": "secret\n' * 7 + GOOD * 93)
    return path


def test_bad_row_near_the_end_is_found_before_the_first_review_is_given(damaged):
    with pytest.raises(InputError, match=r"(?s)7 rows of 1,000 .*line 901.*and 2 more.*--skip-bad") as caught:
        read_reviews(damaged)
    assert "secret" not in str(caught.value)


def test_skipped_rows_are_each_reported_once(damaged, caplog):
    assert CliRunner().invoke(count, [str(damaged), "--skip-bad-rows"]).stdout == "993\n"
    assert [caplog.text.count(f"skipped line {n}:") for n in range(900, 909)] == [0] + [1] * 7 + [0]


def test_skipping_every_row_is_an_error(tmp_path):
    (path := tmp_path / "a.csv").write_text("text,date\nGood,soon\n")
    with pytest.raises(InputError, match="1 row of 1"):
        read_reviews(path, FileSettings(skip_bad_rows=True))


def test_missing_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"gone\.csv: No such file"):
        read_reviews(tmp_path / "gone.csv")


def test_bad_line_in_a_pipe_fails_the_command_after_the_other_rows_are_done():
    result = CliRunner().invoke(count, ["-"], input=GOOD.encode() + b'{"text": "\xff"}\n' + GOOD.encode())
    assert result.stdout == "2\n"
    assert "standard input: 1 row of 3 cannot be read:\n  line 2" in str(result.exception)


def test_csv_in_a_pipe_is_refused_at_once(caplog):
    result = CliRunner().invoke(count, ["-"], input="id,text\n" * 1000)
    assert "A pipe is read as JSON Lines" in str(result.exception) and len(caplog.records) < 10


def test_each_line_of_a_pipe_is_given_before_the_next_is_written():
    echo = "from reviewlens.files import read_reviews\nfor r in read_reviews('-'): print(r.text, flush=True)"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", echo], text=True, **pipes) as child:
        for _ in range(2):
            child.stdin.write(GOOD)
            child.stdin.flush()
            assert child.stdout.readline() == "Good\n"
    assert child.returncode == 0


@pytest.mark.skipif(not hasattr(os, "openpty"), reason="needs a terminal")
def test_progress_goes_to_the_terminal_and_leaves_the_output_alone(tmp_path, monkeypatch, capsys):
    (path := tmp_path / "[a].jsonl").write_text(GOOD * 3)
    screen, terminal = os.openpty()
    with os.fdopen(terminal, "w") as stderr, monkeypatch.context() as patch:
        patch.setenv("TERM", "xterm")
        patch.setattr(sys, "stderr", stderr)
        count.main([str(path)], standalone_mode=False)
        shown = b""
        while b"3/3" not in shown:
            shown += os.read(screen, 4096)
    os.close(screen)
    assert b"Counting" in shown and capsys.readouterr().out == "3\n"
