"""A result as a fragment of HTML, for notebooks, and what every view of a result shares."""

from collections.abc import Iterable
from dataclasses import dataclass
from heapq import nlargest
from html import escape
from itertools import chain, repeat

from reviewlens.messages import NEGATIVE, NEUTRAL, POSITIVE, Result

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
GREY = "#8c939d"
SENTIMENT_COLOURS = {POSITIVE: "#0072b2", NEUTRAL: GREY, NEGATIVE: "#d55e00"}
CLASS_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00")


@dataclass(frozen=True)
class Explanation:
    """Word values, and what one below zero and one above it mean."""

    label: str
    values: list[float]
    below: str
    above: str


def are_sentiments(labels: Iterable[str]) -> bool:
    return all(label in SENTIMENT_COLOURS for label in labels)


def colours(labels: Iterable[str]) -> dict[str, str]:
    """A colour for each label. Classes take the palette in order, and are grey once it runs out."""
    palette = chain(CLASS_COLOURS, repeat(GREY))
    distinct = dict.fromkeys(labels)
    if are_sentiments(distinct):
        return {label: SENTIMENT_COLOURS[label] for label in distinct}
    return {label: next(palette) for label in distinct}


def verdict(result: Result) -> str:
    """The label and its score, then those of the other explained labels. Or why there is none."""
    scores = {result.label: result.score} | {each.label: each.score for each in result.labels or []}
    scored = ", ".join(f"{label} {score:+.2f}" for label, score in scores.items() if label) or "no label"
    return scored if result.status == "ok" else f"{scored} ({result.status.replace('_', ' ')})"


def explanations(result: Result) -> list[Explanation]:
    """The word values of each explained label, the predicted one first."""
    values = {result.label: result.words.value} | {each.label: each.value for each in result.labels or []}
    # A result does not name its task, and "neutral" can be a class. Only a class model highlights with it.
    sentiment = (
        result.label in SENTIMENT_COLOURS
        and result.labels is None
        and all(highlight.label != NEUTRAL for highlight in result.highlights)
    )
    return [
        Explanation(
            label, each, *((NEGATIVE, POSITIVE) if sentiment else (f"against {label}", f"for {label}"))
        )
        for label, each in values.items()
        if label is not None
    ]


def strongest(values: list[float], most: int) -> list[int]:
    """The positions of the `most` values that are furthest from zero, in reading order."""
    return sorted(nlargest(most, range(len(values)), key=lambda index: abs(values[index])))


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
