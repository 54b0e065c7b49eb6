"""A result as a fragment of HTML, for notebooks, and the colours that every view of a result shares."""

from collections.abc import Iterable
from html import escape
from itertools import chain, repeat

from reviewlens.messages import NEGATIVE, NEUTRAL, POSITIVE, Result

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
GREY = "#8c939d"
SENTIMENT_COLOURS = {POSITIVE: "#0072b2", NEUTRAL: GREY, NEGATIVE: "#d55e00"}
CLASS_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")


def colours(labels: Iterable[str]) -> dict[str, str]:
    """A colour for each label. Classes take the palette in order, and are grey once it runs out."""
    palette = chain(CLASS_COLOURS, repeat(GREY))
    distinct = dict.fromkeys(labels)
    if distinct.keys() <= SENTIMENT_COLOURS.keys():
        return {label: SENTIMENT_COLOURS[label] for label in distinct}
    return {label: next(palette) for label in distinct}


def verdict(result: Result) -> str:
    """The predicted labels with their scores, or why there is none."""
    if result.labels:
        scored = ", ".join(f"{each.label} {each.score:+.2f}" for each in result.labels)
    elif result.label is not None and result.score is not None:
        scored = f"{result.label} {result.score:+.2f}"
    else:
        scored = "no label"
    return scored if result.status == "ok" else f"{scored} ({result.status.replace('_', ' ')})"


def marked_html(result: Result) -> str:
    """The text with its highlights. Styles are inline, and see-through, to suit light and dark notebooks."""
    colour_of = colours(highlight.label for highlight in result.highlights)
    parts, position = [], 0
    for highlight in result.highlights:
        colour = colour_of[highlight.label]
        line = "dashed" if highlight.label == NEGATIVE else "solid"
        parts += [
            escape(result.text[position : highlight.start]),
            f'<mark title="{escape(highlight.label)} {highlight.score:+.2f}" '
            f'style="color:inherit;background:{colour}33;border-bottom:2px {line} {colour}">'
            f"{escape(result.text[highlight.start : highlight.end])}</mark>",
        ]
        position = highlight.end
    parts.append(escape(result.text[position:]))
    # The classes keep MathJax, in its versions 2 and 3, from typesetting the text between two prices.
    return (
        '<div class="tex2jax_ignore mathjax_ignore" style="max-width:48em;line-height:1.7">'
        f"<small><b>{escape(verdict(result))}</b> · <bdi>{escape(str(result.id))}</bdi></small>"
        f'<div lang="{escape(result.language)}" style="white-space:pre-wrap;overflow-wrap:anywhere">'
        f"{''.join(parts)}</div></div>"
    )
