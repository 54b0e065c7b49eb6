"""The words in MeCab's output, each with its keywords."""

import re
from functools import lru_cache

from reviewlens.text.document import Word
from reviewlens.text.english.closed_classes import ROLES
from reviewlens.text.korean.morphemes import morphemes, parse
from reviewlens.text.korean.shapes import layouts

_UNSPACED_CHARACTERS = 8  # Nearly every properly spaced word is shorter.
_BECOMES = re.compile(r"(.+?)[지져졌진질짐집]")
_NEGATIONS = {"못": "못", "못하": "못", "아니": "아니다"}

# Spellings that count as one, and verbs that MeCab mistakes for rarer ones: 들어요 is seldom from 듣다.
_KEYWORDS = {
    "이쁘다": "예쁘다",
    "재밌다": "재미있다",
    "맛나다": "맛있다",
    "줏다": "주다",
    "잇다": "있다",
    "가성": "가성비",
    "빨리": "빠르다",
    "듣다": "들다",
    "살다": "사다",
    "쓸다": "쓰다",
    "날다": "나다",
    "없이다": "없다",
    "별로다": "별로",
    "별루다": "별로",
    "그닥다": "그닥",
    "빠름": "빠르다",
    "느림": "느리다",
    "맘": "마음",
    "비추": "비추천",
    "굳": "굿",
    "자연": "자연스럽다",
}

# Common spellings of adjectives that MeCab cuts up wrongly.
_MISREAD = {
    "빨라": "빠르다",
    "빨랐": "빠르다",
    "느립": "느리다",
    "조아": "좋다",
    "맛잇": "맛있다",
    "재밋": "재미있다",
    "잼있": "재미있다",
    "노잼": "재미없다",
}
# What reviews are about. A model may score these highly, but they are never the opinion.
_SUBJECTS = "영화 드라마 작품 연기 배우 감독 스토리 내용 배송 택배 포장 가격 품질 디자인 사이즈 색상 맛 향"
_THINGS = frozenset(_SUBJECTS.split())

# A word, its start and end in the run, what follows it, and whether that is settled.
Placed = tuple[Word, int, int, int, bool]


@lru_cache(maxsize=1 << 15)  # A larger one falls out of the processor's cache, and is slower.
def read_run(output: str) -> tuple[int, tuple[Placed, ...]]:
    """What the marks before a run's first word end, and its words."""
    surfaces, stems, kinds, tokens, content = zip(*sum(map(morphemes, output.split("\n")), ()), strict=False)
    run = "".join(surfaces)
    leading, found = layouts("".join(kinds), len(run) >= _UNSPACED_CHARACTERS)
    placed: tuple[Placed, ...] = ()
    for whole, span, role, topic_at, opinion_at, ending, negation_at, follows, settled in found:
        form = "".join(surfaces[span])
        topic = opinion = negation = ""
        if topic_at:
            topic = "".join(stems[topic_at])
            topic = _KEYWORDS.get(topic, topic)
        if form[:2] in _MISREAD:
            topic, opinion, role = "", _MISREAD[form[:2]], "quality"
        elif opinion_at:
            opinion = "".join(stems[opinion_at])
            if "지/VX" in tokens and (becomes := _BECOMES.match("".join(surfaces[opinion_at.start :]))):
                opinion = becomes[1] + "지다"  # 깨지다 and 떨어지다 are words of their own.
            elif ending:
                opinion += ending
            elif opinion in _THINGS:
                topic, opinion, role = opinion, "", role if role == "action" else "detail"
            elif "H" in kinds or "R" in kinds:
                opinion = _dictionary_form(opinion)
            opinion = _KEYWORDS.get(opinion, opinion)
        if opinion in ROLES:  # English grammar, in a mixed text.
            topic, opinion, role = "", "", ROLES[opinion]
            negation = "not" * (role == "negation")
        elif negation_at is not None:
            negation = _NEGATIONS.get(stems[negation_at], "안")
        if form:
            start = len("".join(surfaces[: span.start])) if span.start else 0
            word = Word(form, tokens[whole], (*filter(None, content[whole]),), role, topic, opinion, negation)
            placed += ((word, start, start + len(form), follows, settled),)
    return leading, placed


@lru_cache(maxsize=1 << 14)
def _dictionary_form(stem: str) -> str:
    """지루하다 for 지루, which cannot stand alone. MeCab's tag varies with the context, so it gets none."""
    return stem + "하다" if len(stem) == 1 or "\vXR," in parse([stem + "하다"])[0] else stem
