"""A review's keywords: the opinions in its phrases, and the things that they are about."""

from reviewlens.highlight.grammar import Grammar
from reviewlens.highlight.phrases import Phrase
from reviewlens.highlight.word_lists import WordLists
from reviewlens.messages import Keyword, KeywordKind
from reviewlens.text.document import Document

LEAST_SHARE = 0.35  # Of its phrase's strongest unit, for another unit to be a keyword too.
WEIGHT_DECIMALS = 4


def find_keywords(
    document: Document, phrases: list[Phrase], grammar: Grammar, lists: WordLists | None
) -> list[Keyword]:
    """Each keyword's strongest mention, strongest first, weighted by its share of the strongest of all."""
    words = document.words
    mentions: list[tuple[float, str, KeywordKind, str, int, int]] = []
    for phrase in phrases:
        strongest = max([unit.evidence for unit in phrase.units])
        for unit in phrase.units:
            # A noun beside a stronger word is that word's subject, not a second opinion.
            least = strongest if words[unit.head].role == "noun" else LEAST_SHARE * strongest
            if unit.evidence >= least:
                if opinion := grammar.opinion(words, unit.start, unit.end, unit.head):
                    mentions.append((-unit.evidence, opinion, "opinion", phrase.label, unit.start, unit.end))
                if topic := grammar.topic(words, phrase.clause_start, phrase.clause_end, unit.head):
                    mentions.append((-unit.evidence, topic[0], "topic", phrase.label, topic[1], topic[2]))
    mentions.sort()
    keywords: dict[tuple[str, KeywordKind], Keyword] = {}
    largest = 0.0
    for strength, name, kind, label, start, end in mentions:
        keyword = lists.rename(name) if lists else name
        if keyword and (keyword, kind) not in keywords:
            largest = largest or strength
            weight = round(strength / largest, WEIGHT_DECIMALS) or 10**-WEIGHT_DECIMALS
            span = document.starts[start], document.ends[end - 1]
            keywords[keyword, kind] = Keyword(keyword, kind, label, weight, *span)
    return list(keywords.values())
