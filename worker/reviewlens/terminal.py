"""Results on a terminal. A review's characters are only ever shown: none is read as markup or a control."""

import regex
from rich.console import Console
from rich.text import Text

from reviewlens.messages import NEGATIVE, POSITIVE, Result

# Blue and orange stay apart in every common kind of colour blindness. The signs say the same with no colour.
STYLES = {POSITIVE: "bold #000000 on #87d7ff", NEGATIVE: "bold #000000 on #ffaf5f"}
OTHER_STYLE = "bold #000000 on #d7d7d7"
SIGNS = {POSITIVE: "+", NEGATIVE: "-"}

LINE_BREAK = regex.compile(r"[\t-\r\x85\u2028\u2029]+")
UNSAFE = regex.compile(r"[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]")  # Controls, and overrides of direction.


def plain(value: object, style: str = "") -> Text:
    """The value on one line, with its control characters spelt out."""
    line = LINE_BREAK.sub(" ", str(value))
    return Text(UNSAFE.sub(lambda found: ascii(found[0])[1:-1], line), style)


def labelled(text: str, label: str | None) -> Text:
    """The text in its label's colour."""
    return plain(text, STYLES.get(label or "", OTHER_STYLE))


def print_result(console: Console, result: Result) -> None:
    """A heading with the label, then the review with `[+ good]` and `[- bad]` phrases."""
    heading = [plain(result.id, "bold")]
    if result.product_id is not None:
        heading.append(plain(result.product_id))
    if result.label is not None:
        heading.append(labelled(result.label, result.label))
    if result.score is not None:
        heading.append(Text(f"{result.score:+.1f}"))
    if result.status != "ok":
        heading.append(Text(f"({result.status.replace('_', ' ')})", "italic"))
    console.print(Text("  ").join(heading), _marked(result), "", sep="\n", soft_wrap=True)


def _marked(result: Result) -> Text:
    line = Text()
    shown = 0
    for highlight in result.highlights:
        line.append_text(plain(result.text[shown : highlight.start]))
        sign = SIGNS.get(highlight.label, f"{highlight.label}:")
        line.append_text(labelled(f"[{sign} {highlight.text}]", highlight.label))
        shown = highlight.end
    return line.append_text(plain(result.text[shown:]))
