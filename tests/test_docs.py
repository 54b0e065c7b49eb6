import doctest
import re

import pytest

from tests.data import ROOT
from tests.settings_page import PAGE, page

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(path):
    headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", path.read_text()):
        target = path.parent / file if file else path
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_readme_lists_every_page():
    assert set(re.findall(r"docs/([\w-]+\.md)", PAGES[0].read_text())) == {path.name for path in PAGES[1:]}


def test_settings_page_is_current():
    assert PAGE.read_text() == page(), "Run python -m tests.settings_page"


@pytest.mark.parametrize(
    "path", [path for path in PAGES if ">>> " in path.read_text()], ids=lambda path: path.name
)
def test_python_examples_give_what_they_show(path):
    assert doctest.testfile(str(path), module_relative=False, encoding="utf-8").failed == 0
