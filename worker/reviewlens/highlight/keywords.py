"""A review's keywords: the opinions in its phrases, and the things that they are about."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from reviewlens.highlight import english, korean
from reviewlens.messages import Keyword, KeywordKind
from reviewlens.text.document import Word

WEIGHT_DECIMALS = 4
LEAST_WEIGHT = 10**-WEIGHT_DECIMALS

Mention = tuple[float, str, KeywordKind, str, int, int]  # Minus its strength, and the fields of a keyword.


@dataclass(frozen=True)
class Forms:
    """How a language names its keywords. "" is no keyword."""

    opinion: Callable[[Sequence[Word], int, int], str]  # From a text's words, and a range of them.
    topic: Callable[[Sequence[Word]], str]
    is_noun: Callable[[Word], bool]


ENGLISH = Forms(english.opinion_keyword, english.topic_keyword, english.is_noun)
KOREAN = Forms(korean.opinion_keyword, korean.topic_keyword, korean.is_noun)


def forms_of(language: str) -> Forms:
    return KOREAN if language == "ko" else ENGLISH


def keywords_of(mentions: list[Mention]) -> list[Keyword]:
    """Each keyword's strongest mention under each label, strongest first, weighed against the strongest."""
    mentions.sort()
    keywords: dict[tuple[str, KeywordKind, str], Keyword] = {}
    for strength, name, kind, label, start, end in mentions:
        if (name, kind, label) not in keywords:
            weight = round(strength / mentions[0][0], WEIGHT_DECIMALS) if mentions[0][0] else 1.0
            keywords[name, kind, label] = Keyword(name, kind, label, weight or LEAST_WEIGHT, start, end)
    return list(keywords.values())
