"""The words in MeCab's output, each with its keywords."""

import re
from functools import lru_cache

from reviewlens.text.document import Word
from reviewlens.text.korean.morphemes import morphemes
from reviewlens.text.korean.shapes import layouts

_UNSPACED_CHARACTERS = 8  # Nearly every properly spaced word is shorter.
_BECOMES = re.compile(r"(.+?)[지져졌진질짐집]")
_NEGATIONS = {"못": "못", "못하": "못", "아니": "아니다"}

# Spellings that count as one, and verbs that MeCab mistakes for rarer ones: 들어요 is seldom from 듣다.
_KEYWORDS = {
    "이쁘다": "예쁘다",
    "재밌다": "재미있다",
    "맛나다": "맛있다",
    "듣다": "들다",
    "살다": "사다",
    "쓸다": "쓰다",
    "날다": "나다",
    "없이다": "없다",
    "별로다": "별로",
    "별루다": "별로",
    "그닥다": "그닥",
    "맘": "마음",
    "비추": "비추천",
    "굳": "굿",
    "자연": "자연스럽다",
}

# A word, its start and end in the run, what follows it, and whether that is settled.
Placed = tuple[Word, int, int, int, bool]


@lru_cache(maxsize=1 << 16)
def read_run(output: str) -> tuple[int, tuple[Placed, ...]]:
    """What the marks before a run's first word end, and its words."""
    surfaces, stems, kinds, tokens, content = zip(*sum(map(morphemes, output.split("\n")), ()), strict=False)
    run = "".join(surfaces)
    leading, found = layouts("".join(kinds), len(run) >= _UNSPACED_CHARACTERS)
    placed: tuple[Placed, ...] = ()
    for whole, span, role, topic_at, opinion_at, ending, negation_at, follows, settled in found:
        topic = opinion = negation = ""
        if topic_at:
            topic = "".join(stems[topic_at])
            topic = _KEYWORDS.get(topic, topic)
        if opinion_at:
            opinion = "".join(stems[opinion_at])
            if "지/VX" in tokens and (becomes := _BECOMES.match("".join(surfaces[opinion_at.start :]))):
                opinion = becomes[1] + "지다"  # 깨지다 and 떨어지다 are words of their own.
            else:
                opinion += "하다" if len(opinion) == 1 and not ending and "H" in kinds else ending
            opinion = _KEYWORDS.get(opinion, opinion)
        if negation_at is not None:
            negation = _NEGATIONS.get(stems[negation_at], "안")
        if form := "".join(surfaces[span]):
            start = len("".join(surfaces[: span.start])) if span.start else 0
            word = Word(form, tokens[whole], (*filter(None, content[whole]),), role, topic, opinion, negation)
            placed += ((word, start, start + len(form), follows, settled),)
    return leading, placed
