from xml.etree import ElementTree

from hypothesis import given, settings
from hypothesis import strategies as st

from reviewlens.marked import explanations
from tests.report.results import result

TEXT = st.text(st.sampled_from([*"<>&\"'/=;!-$ \nab한👨", "\u200d"]), max_size=20)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(before=TEXT, word=TEXT, after=TEXT, name=TEXT)
def test_a_notebook_shows_any_text_as_text(before, word, after, name):
    text, word = f"{before}X{word}{after}", f"X{word}"
    shown = result(name, text, f"a{name}", [(word, "opinion", f"a{name}", 1)], language=name)
    page = ElementTree.fromstring(shown._repr_html_())
    assert [node.tag for node in page.iter()] == ["div", "small", "b", "bdi", "div", "mark"]
    assert "".join(page.find("div").itertext()) == text
    assert page.find("div/mark").text == word


def test_a_result_with_no_label_shows_its_status():
    assert "no label (empty)" in result(1, "!!!", None)._repr_html_()


def test_a_class_called_neutral_is_not_taken_for_a_sentiment():
    (sentiment,) = explanations(result(1, "okay", "neutral"))
    (emotion,) = explanations(result(1, "okay", "neutral", [("okay", "opinion", "neutral", 1)]))
    assert (sentiment.above, emotion.above) == ("positive", "for neutral")
