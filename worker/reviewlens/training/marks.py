"""How well highlights agree with marks."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence, Set
from dataclasses import dataclass

from reviewlens.files import Mark
from reviewlens.highlight.highlighter import Marked
from reviewlens.messages import NEGATIVE, NEUTRAL, POSITIVE, Highlight, Keyword

Span = tuple[int, int]
Counts = Counter[tuple[str, str]]  # By figure: "shown", "right" of those, "marked", and "found" of those.

_WORD = re.compile(r"\w+(?:['’]\w+)*")


@dataclass(frozen=True)
class MarkScores:
    """F1 scores, each None if nothing of its kind is marked."""

    words: float | None  # Highlighted words, in the right colour.
    complaints: float | None  # The same, for negative words alone.
    topics: float | None  # Topic keywords that overlap a marked topic of their polarity.
    aspects: float | None  # Each review's set of aspects with their polarities.
    opposite: float  # The share of the highlights on a mark that have the other colour.


def mark_scores(texts: Sequence[str], marks: Sequence[Sequence[Mark]], shown: Iterable[Marked]) -> MarkScores:
    counts: Counts = Counter()
    for text, own, (highlights, keywords) in zip(texts, marks, shown, strict=True):
        _count_words(counts, text, own, highlights)
        _count_topics(counts, text, own, keywords)
        if all(mark.aspect for mark in own):
            wanted = {(mark.aspect, mark.polarity) for mark in own}
            _count(counts, "aspects", {(one.aspect, one.label) for one in highlights}, wanted)
        for one in highlights:
            if colours := _polarities(own, (one.start, one.end)) - {NEUTRAL}:
                counts["opposite", "shown"] += 1
                counts["opposite", "wrong"] += one.label not in colours
    words, complaints, topics, aspects = (
        _f1(counts, n) for n in ("words", "complaints", "topics", "aspects")
    )
    opposite = counts["opposite", "wrong"] / max(counts["opposite", "shown"], 1)
    return MarkScores(words, complaints, topics, aspects, round(opposite, 3))


def all_praise(text: str) -> Marked:
    """The baseline to beat: every word is praise, of the product overall, and every word is a topic."""
    topics = [Keyword(word[0], "topic", POSITIVE, 1, *word.span()) for word in _WORD.finditer(text)]
    return [Highlight(0, len(text), 0, 0, text, POSITIVE, 1, "overall")], topics


def _count_words(counts: Counts, text: str, marks: Sequence[Mark], highlights: Sequence[Highlight]) -> None:
    """A word of a topic, or of a neutral opinion, counts neither way."""
    for word in (match.span() for match in _WORD.finditer(text)):
        polarities = _polarities(marks, word)
        wanted = polarities - {NEUTRAL}
        if wanted or not (polarities or any(_overlap(mark.topic, word) for mark in marks)):
            got = {one.label for one in highlights if _overlap((one.start, one.end), word)}
            for figure, colours in ("words", {POSITIVE, NEGATIVE}), ("complaints", {NEGATIVE}):
                right = bool(got & wanted & colours)
                _add(counts, figure, bool(got & colours), right, bool(wanted & colours), right)


def _count_topics(counts: Counts, text: str, marks: Sequence[Mark], keywords: Sequence[Keyword]) -> None:
    """A topic that is marked several times with one polarity need be found only once."""
    wanted: dict[tuple[str, str], list[Span]] = defaultdict(list)
    for mark in marks:
        if mark.topic and mark.polarity != NEUTRAL:
            wanted[text[slice(*mark.topic)].lower(), mark.polarity].append(mark.topic)
    topics = [keyword for keyword in keywords if keyword.kind == "topic"]
    pairs = [
        (topic, key)
        for topic in topics
        for key, spans in wanted.items()
        if key[1] == topic.label and any(_overlap(span, (topic.start, topic.end)) for span in spans)
    ]
    _add(counts, "topics", len(topics), len({p[0] for p in pairs}), len(wanted), len({p[1] for p in pairs}))


def _count(counts: Counts, figure: str, got: Set[object], wanted: Set[object]) -> None:
    _add(counts, figure, len(got), len(got & wanted), len(wanted), len(got & wanted))


def _add(counts: Counts, figure: str, shown: int, right: int, marked: int, found: int) -> None:
    for name, count in ("shown", shown), ("right", right), ("marked", marked), ("found", found):
        counts[figure, name] += count


def _f1(counts: Counts, figure: str) -> float | None:
    if not counts[figure, "marked"]:
        return None
    precision = counts[figure, "right"] / max(counts[figure, "shown"], 1)
    recall = counts[figure, "found"] / counts[figure, "marked"]
    return round(2 * precision * recall / max(precision + recall, 1e-9), 3)


def _polarities(marks: Sequence[Mark], span: Span) -> set[str]:
    return {mark.polarity for mark in marks if _overlap(mark.opinion, span)}


def _overlap(one: Span | None, other: Span) -> bool:
    return one is not None and one[0] < other[1] and other[0] < one[1]
