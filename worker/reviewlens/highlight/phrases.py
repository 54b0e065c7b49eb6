"""From word values to phrases.

A language groups each clause's words into units, such as "not very good", so that a negation or an
intensifier shares its word's colour. A unit whose strength reaches the sentence's bar starts a phrase, and
weaker units that lean the same way join it if they are near. The constants were fitted on human-marked
opinion spans; docs/highlights.md has the method.
"""

import msgspec

from reviewlens.highlight.grammar import LETTERS, Grammar
from reviewlens.messages import NEGATIVE, POSITIVE
from reviewlens.text.document import Document

BAR_FLOORS = 1.5  # The bar is at least this many times the highlight threshold,
BAR_SHARE = 0.2  # and at least this share of the sentence's largest value.
NEIGHBOURS, SMOOTHED, SENTENCE = 0.4, 0.3, 0.3  # What the context adds to a unit's own value.
JOIN = 0.1  # In bars.
STRESS = 1.2  # After "is", "very" or "not", a word is more likely to be the point.
DOUBT, CLEAR_FLOORS = 1.5, 4  # Evidence is divided by DOUBT if the rest of the review clearly disagrees.


class Unit(msgspec.Struct, gc=False):
    """Words that are strong enough to be coloured by themselves. Positions count words."""

    start: int
    end: int
    head: int
    value: float  # The sum of its words' values.
    evidence: float  # The size of that value, weighted by its part of speech.


class Phrase(msgspec.Struct, gc=False):
    """A stretch of one clause, in one colour."""

    label: str
    start: int
    end: int
    clause_start: int
    clause_end: int
    units: list[Unit]


class Evidence(msgspec.Struct):
    """What the model made of a document. With `classes`, a word's value supports its class."""

    values: list[float]
    smoothed: list[float]
    sentence_scores: list[float]
    classes: list[str] | None


def find_phrases(document: Document, evidence: Evidence, floor: float, grammar: Grammar) -> list[Phrase]:
    """The phrases to colour, in order. A sentence has none unless some unit passes `floor` unaided."""
    shape = "".join([LETTERS[word.role] for word in document.words])
    total = sum(evidence.sentence_scores)
    phrases: list[Phrase] = []
    clause_lengths, end = iter(document.clause_lengths), 0
    for length, score in zip(document.sentence_lengths, evidence.sentence_scores, strict=False):
        sentence_end, others = end + length, total - score
        bar = max(BAR_FLOORS * floor, BAR_SHARE * max(map(abs, evidence.values[end:sentence_end])))
        mood = max(-grammar.largest_mood * bar, min(grammar.largest_mood * bar, SENTENCE * score))
        doubted = "" if abs(others) < CLEAR_FLOORS * floor else NEGATIVE if others > 0 else POSITIVE
        found: list[Phrase] = []
        while end < sentence_end:
            start, end = end, end + next(clause_lengths)
            found += _in_clause(shape, start, end, evidence, grammar, bar, mood, doubted)
        if any(unit.evidence > floor for phrase in found for unit in phrase.units):
            phrases += found
    return phrases


def _in_clause(
    shape: str,
    start: int,
    end: int,
    evidence: Evidence,
    grammar: Grammar,
    bar: float,
    mood: float,
    doubted: str,
) -> list[Phrase]:
    values, classes = evidence.values, evidence.classes
    lean = sum(values[start:end])
    # In a sentence of praise, a negative word such as "cheap" or "never" is seldom a complaint by itself.
    barred = NEGATIVE if mood > 0 and not classes and -lean < grammar.least_complaint * bar else ""
    if lean * mood < -bar * abs(mood):  # The other side of a mixed sentence.
        mood = 0.0
    phrases: list[Phrase] = []
    for match in grammar.unit.finditer(shape, start, end):
        first, last, head = match.end(1), match.end(), match.start(match.lastindex or 0)
        value = sum(values[first:last])
        left = first if first > match.start() else max(start, first - 2)
        near = sum(values[left : last + 2 if last + 2 < end else end])
        strength = value + NEIGHBOURS * (near - value) + SMOOTHED * evidence.smoothed[head] + mood
        if classes:  # Any word can name a class, but an opinion is most often an adjective.
            label, weight = classes[head], 1.0
        else:
            label, weight = POSITIVE, grammar.weights[shape[head]]
            if strength < 0:
                label, weight = NEGATIVE, -weight
            if head > start and shape[head - 1] in "bd!":
                weight *= STRESS
            if label == doubted:
                weight /= DOUBT
        if label == barred:
            continue
        strength *= weight
        if strength >= bar and value * weight > 0:
            units = [Unit(first, last, head, value, value * weight)]
        elif strength >= JOIN * bar and grammar.joins.match(shape, head, end):
            units = []
        else:
            continue
        if phrases and phrases[-1].label == label and match.start() - phrases[-1].end <= grammar.longest_gap:
            phrases[-1].end = last
            phrases[-1].units += units
        else:
            phrases.append(Phrase(label, match.start(), last, start, end, units))
    for phrase in reversed(phrases):
        if phrase.units and (rest := grammar.completes.match(shape, phrase.end, end)):
            phrase.end = rest.end()
        end = phrase.start
    return [phrase for phrase in phrases if phrase.units]
