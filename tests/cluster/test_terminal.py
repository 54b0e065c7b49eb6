import io
import re
import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st
from rich.console import Console

from reviewlens.messages import Highlight, Result, Words
from reviewlens.terminal import print_result


def shown(text, spans=(), *, colour=False, name="r1", status="ok", label="negative", score=-1.0):
    highlights = [Highlight(start, end, start, end, text[start:end], kind, 1) for start, end, kind in spans]
    words = Words([], [], [], [])
    result = Result(
        1, name, name, None, text, "en", status, label, score, {}, highlights, [], [], words, None, None, 0
    )
    console = Console(
        file=io.StringIO(), force_terminal=colour, color_system="256" if colour else None, no_color=False
    )
    print_result(console, result)
    return console.file.getvalue()


def test_polarity_reads_without_colour():
    output = shown("Lovely screen, bad battery", [(0, 6, "positive"), (15, 18, "negative")])
    assert output == "r1  r1  negative  -1.0\n[+ Lovely] screen, [- bad] battery\n\n"


def test_polarities_get_different_colours():
    output = shown("good bad", [(0, 4, "positive"), (5, 8, "negative")], colour=True)
    assert len(set(re.findall(r"\x1b\[([\d;]+)m\[[+-] ", output))) == 2


def test_class_names_stand_in_for_signs():
    assert "[refund: money back]" in shown("money back", [(0, 10, "refund")], label="refund")


def test_unlabelled_result_shows_its_status():
    assert shown("!!!", status="empty", label=None, score=None).startswith("r1  r1  (empty)\n!!!")


def test_markup_and_escapes_stay_text():
    output = shown("[bold red]x[/] :smile: \x1b[2J\x9b\u202e\ud800 👨‍👩‍👧", name="[/]\x07")
    assert r"[bold red]x[/] :smile: \x1b[2J\x9b\u202e\ud800 👨‍👩‍👧" in output
    assert output.startswith(r"[/]\x07")


@settings(derandomize=True, deadline=None, database=None, max_examples=60)
@given(st.text(st.characters(max_codepoint=0x2100), min_size=2))
def test_no_text_can_add_a_line_or_a_control(text):
    output = shown(text, [(1, len(text), "positive")], name=text)
    assert [c for c in output if unicodedata.category(c) in ("Cc", "Zl", "Zp")] == ["\n"] * 3
