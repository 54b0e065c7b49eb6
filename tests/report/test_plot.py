import sys
import unicodedata
from xml.etree import ElementTree

import pytest
from matplotlib import font_manager

from reviewlens.errors import SettingsError
from reviewlens.messages import LabelValues
from reviewlens.report.plot import MAX_REVIEWS, save_plot
from tests.report.results import result

KOREAN = result(1, "배송 빨라요", keywords=[("빨라요", "opinion", "positive", 1)], language="ko")


def svg_texts(results, tmp_path):
    save_plot(results, tmp_path / "plot.svg")
    return [node.text for node in ElementTree.parse(tmp_path / "plot.svg").iterfind(".//{*}text")]


def test_prices_markup_and_control_characters_stay_text(tmp_path):
    words = ["$5-$10", r"$\frac{$", "<b>&amp;", "$5-$10"]
    texts = svg_texts([result("$a$", " ".join([*words, "be\x00ll\x07"]))], tmp_path)
    assert [text for text in texts if text in words] == words
    assert "bell" in texts and "$a$: positive +0.05" in texts


def test_a_long_review_and_a_long_file_say_what_is_left_out(tmp_path):
    long = result(0, "word " * 200 + "awful", "negative", [("awful", "opinion", "negative", 1)])
    texts = svg_texts([long, *(result(id, "", None) for id in range(1, 40))], tmp_path)
    assert "awful" in texts and f"The first {MAX_REVIEWS} reviews" in texts
    assert any("30 strongest of 201 words" in text for text in texts)


def test_each_explained_label_gets_a_panel(tmp_path):
    labels = [LabelValues(name, 1.0, [], [0.5, -0.25]) for name in ("joy", "pride")]
    texts = svg_texts([result(1, "we won", "joy", labels=labels)], tmp_path)
    assert {"← against joy · for joy →", "← against pride · for pride →"} <= set(texts)


def test_korean_is_drawn_with_its_own_glyphs_in_either_normal_form(tmp_path):
    def png(text):
        save_plot([result(1, text)], tmp_path / "plot.png")
        return (tmp_path / "plot.png").read_bytes()

    try:
        first = png("배송")
    except SettingsError:
        pytest.skip("no Korean font is installed")
    assert first.startswith(b"\x89PNG")
    assert first != png("품질")  # Two boxes would look like any other two.
    assert first == png(unicodedata.normalize("NFD", "배송"))


def test_with_no_korean_font_a_png_is_refused_and_an_svg_works(tmp_path, monkeypatch):
    monkeypatch.setattr(font_manager, "findSystemFonts", list)
    with pytest.raises(SettingsError, match="fonts-nanum"):
        save_plot([KOREAN], tmp_path / "plot.png")
    assert not (tmp_path / "plot.png").exists()
    assert "빨라요" in svg_texts([KOREAN], tmp_path)


def test_another_format_or_a_missing_library_is_refused(tmp_path, monkeypatch):
    with pytest.raises(SettingsError, match="PNG or SVG"):
        save_plot([KOREAN], tmp_path / "plot.pdf")
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    with pytest.raises(SettingsError, match=r"reviewlens\[report\]"):
        save_plot([KOREAN], tmp_path / "plot.svg")
