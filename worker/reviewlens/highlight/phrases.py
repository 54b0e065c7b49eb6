"""From word values to phrases.

A language groups each clause's words into units, such as "not very good", so that a negation or an
intensifier shares its word's colour. A unit whose strength reaches the sentence's bar starts a phrase, and
weaker units that lean the same way join it if they are near. The constants were fitted on human-marked
opinion spans; docs/highlights.md has the method.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import zip_longest

import msgspec

from reviewlens.highlight.grammar import LETTERS, Grammar
from reviewlens.messages import NEGATIVE, POSITIVE
from reviewlens.text.document import Document

BAR_FLOORS = 1.5  # The bar is at least this many times the highlight threshold,
BAR_SHARE = 0.2  # and at least this share of the sentence's largest value.
NEIGHBOURS, SMOOTHED, SENTENCE = 0.4, 0.3, 0.3  # What the context adds to a unit's own value.
LARGEST_MOOD = 0.8  # In bars: a sentence's score never starts a phrase by itself.
STRESS = 1.2  # After "is", "very" or "not", a word is more likely to be the point.
AGAINST = 1.5
JOIN = 0.1  # In bars.
LONGEST_GAP = 5  # Words.


class Unit(msgspec.Struct, gc=False):
    """Words that take one colour. Positions count words."""

    start: int
    end: int
    head: int
    own: float  # Its words' values, weighted by its part of speech. Above zero if they agree with its colour.
    strong: bool


class Phrase(msgspec.Struct, gc=False):
    """Units of one clause and one colour, with any words between them."""

    label: str
    start: int
    end: int
    clause_start: int
    clause_end: int
    units: list[Unit]
    strong: bool


@dataclass(slots=True)
class Evidence:
    """What the model made of a document. With `classes`, a word's value supports its class."""

    values: list[float]
    smoothed: list[float]
    sentence_scores: list[float]
    classes: list[str] | None


def find_phrases(document: Document, evidence: Evidence, floor: float, grammar: Grammar) -> list[Phrase]:
    """The phrases to colour, in order. A sentence has none unless some unit reaches `floor` unaided."""
    values, smoothed, classes = evidence.values, evidence.smoothed, evidence.classes
    shape = "".join([LETTERS[word.role] for word in document.words])
    # Any word can name a class, but an opinion is most often an adjective.
    weights: Mapping[str, float] = dict.fromkeys(grammar.weights, 1.0) if classes else grammar.weights
    phrases: list[Phrase] = []
    leaning = sum(evidence.sentence_scores)
    clause_lengths, end = iter(document.clause_lengths), 0
    for length, score in zip(document.sentence_lengths, evidence.sentence_scores, strict=True):
        sentence_end = end + length
        bar = max(BAR_FLOORS * floor, BAR_SHARE * max(map(abs, values[end:sentence_end])))
        mood = max(-LARGEST_MOOD * bar, min(LARGEST_MOOD * bar, SENTENCE * score))
        found, has_opinion = [], False
        while end < sentence_end:
            start, end = end, end + next(clause_lengths)
            phrase = None
            for match in grammar.unit.finditer(shape, start, end):
                first, last = match.span()
                head = match.start(match.lastindex or 0)
                weight = weights[shape[head]]
                if head > start and shape[head - 1] in "bd!":
                    weight *= STRESS
                own = sum(values[first:last])
                near = sum(values[max(start, first - 2) : min(end, last + 2)]) - own
                strength = (own + NEIGHBOURS * near + SMOOTHED * smoothed[head] + mood) * weight
                if classes:
                    label = classes[head]
                elif strength > 0:
                    label = POSITIVE
                else:
                    label, strength, own = NEGATIVE, -strength, -own
                if not classes and (leaning - score) * (1 if label == POSITIVE else -1) < -4 * floor:
                    weight /= AGAINST
                    strength /= AGAINST
                own *= weight
                has_opinion = has_opinion or own > floor
                unit = Unit(first, last, head, own, strength >= bar and own > 0)
                if not unit.strong and (strength < JOIN * bar or not grammar.joins.match(shape, head, end)):
                    continue
                if phrase and phrase.label == label and first - phrase.end <= LONGEST_GAP:
                    phrase.units.append(unit)
                    phrase.end = last
                    phrase.strong |= unit.strong
                else:
                    found.append(phrase := Phrase(label, first, last, start, end, [unit], unit.strong))
        if has_opinion:
            phrases += [phrase for phrase in found if phrase.strong]
    for phrase, following in zip_longest(phrases, phrases[1:]):
        limit = min(phrase.clause_end, following.start) if following else phrase.clause_end
        if rest := grammar.completes.match(shape, phrase.end, limit):
            phrase.end = rest.end()
    return phrases
