"""Bar plots of word values, saved as PNG or SVG."""

import unicodedata
import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from reviewlens.errors import InputError, SettingsError
from reviewlens.marked import SENTIMENT_COLOURS, explanations, strongest, verdict
from reviewlens.messages import NEGATIVE, POSITIVE, Result
from reviewlens.report.extra import require

if TYPE_CHECKING:
    from matplotlib.axes import Axes

MAX_REVIEWS = 12
MAX_BARS = 30
DEFAULT_FONT = "DejaVu Sans"  # Matplotlib ships it.


@dataclass(frozen=True)
class Panel:
    """The bars of one review, for one label."""

    title: str
    caption: str
    words: list[str]
    values: list[float]


def check_plot(path: Path) -> None:
    """Refuse a plot that could not be saved, before any review is explained for it."""
    if path.suffix.lower() not in (".png", ".svg"):
        raise SettingsError(f"A plot is PNG or SVG, so {path} must end in .png or .svg.")
    if not path.parent.is_dir():
        raise SettingsError(f"{path} cannot be written: there is no folder {path.parent}.")
    require("matplotlib")


def save_plot(results: Sequence[Result], path: Path) -> None:
    """Plot the word values of the first `MAX_REVIEWS` results, one under the other."""
    check_plot(path)
    if not results:
        raise InputError("There is no review to plot.")
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    panels = [panel for result in results[:MAX_REVIEWS] for panel in _panels(result)]
    fonts, missing = _fonts({c for p in panels for text in (p.title, p.caption, *p.words) for c in text})
    if missing and path.suffix.lower() == ".png":
        raise SettingsError(
            f"No installed font has the letter U+{ord(min(missing)):04X}, so the plot would show boxes. "
            "Install one (for Korean on Debian or Ubuntu: apt install fonts-nanum), "
            "or save it as .svg, which uses the viewer's fonts."
        )
    heights = [0.9 + 0.24 * max(len(panel.words), 1) for panel in panels]
    with (
        rc_context({"font.family": [*fonts, "sans-serif"], "svg.fonttype": "none", "text.parse_math": False}),
        warnings.catch_warnings(),
    ):
        warnings.filterwarnings("ignore", "Glyph .* missing")  # Emoji, or letters left to an SVG's viewer.
        figure = Figure(figsize=(8, sum(heights) + 0.3), layout="constrained")
        if len(results) > MAX_REVIEWS:
            figure.suptitle(f"The first {MAX_REVIEWS} reviews", fontsize=10)
        grid = figure.add_gridspec(len(panels), 1, height_ratios=[max(len(p.words), 1) for p in panels])
        for row, panel in enumerate(panels):
            _draw(figure.add_subplot(grid[row]), panel)
        try:
            figure.savefig(path, dpi=144)
        except OSError as error:
            raise SettingsError(f"{path} cannot be written: {error.strerror}.") from error


def _panels(result: Result) -> list[Panel]:
    title = f"{_printable(str(result.id), 30)}: {_printable(verdict(result), 60)}"
    starts, ends = result.words.start, result.words.end
    panels = []
    for explanation in explanations(result):
        values = explanation.values
        shown = strongest(values, MAX_BARS)
        caption = _printable(f"← {explanation.below} · {explanation.above} →", 100)
        if len(shown) < len(values):
            caption += f"   (the {len(shown)} strongest of {len(values)} words)"
        words = [_printable(result.text[starts[index] : ends[index]], 24) for index in shown]
        panels.append(Panel(title, caption, words, [values[index] for index in shown]))
    return panels or [Panel(title, "", [], [])]


def _printable(text: str, length: int) -> str:
    """Composed, cut to `length`, and without the control characters that SVG forbids."""
    text = "".join(c for c in unicodedata.normalize("NFC", text) if c.isprintable())
    return text if len(text) <= length else f"{text[: length - 1]}…"


def _fonts(characters: set[str]) -> tuple[list[str], set[str]]:
    """Font families that between them draw `characters`, and the letters that no installed font has."""
    from matplotlib import font_manager

    def drawn(path: str) -> set[str]:
        return {chr(code) for code in font_manager.get_font(path).get_charmap()}

    families = [DEFAULT_FONT]
    missing = {c for c in characters if c.isalpha()} - drawn(font_manager.findfont(DEFAULT_FONT))
    # Matplotlib's own list is cached, and would miss a font that was installed on our advice.
    for path in sorted(font_manager.findSystemFonts() if missing else [], key=_sans_first):
        try:
            if found := missing & drawn(path):
                font_manager.fontManager.addfont(path)
                families.append(font_manager.get_font(path).family_name)
                missing -= found
        except (OSError, RuntimeError):  # Unreadable, or a bitmap font.
            continue
        if not missing:
            break
    return families, missing


def _sans_first(path: str) -> tuple[bool, int, str]:
    name = Path(path).stem.lower()
    return "bold" in name or not ("gothic" in name or "sans" in name), len(name), name


def _draw(axes: "Axes", panel: Panel) -> None:
    axes.set_title(panel.title, loc="left", fontsize=11)
    if not panel.words:
        axes.set_axis_off()
        return
    rows = range(len(panel.words))
    bars = axes.barh(
        rows, panel.values, color=[SENTIMENT_COLOURS[POSITIVE if v > 0 else NEGATIVE] for v in panel.values]
    )
    axes.bar_label(bars, fmt="%+.2f", padding=3, fontsize=8, color="#444")
    axes.set_yticks(rows, panel.words)
    axes.set_ylim(len(rows) - 0.4, -0.6)
    reach = 1.2 * max(map(abs, panel.values)) or 1
    axes.set_xlim(-reach, reach)
    axes.set_xlabel(panel.caption, fontsize=9)
    axes.axvline(0, color="#444", linewidth=0.8)
    axes.tick_params(left=False)
    axes.spines[["top", "right", "left"]].set_visible(False)
