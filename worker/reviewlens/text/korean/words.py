"""The words in MeCab's output, each with its keywords."""

import re
from functools import lru_cache

from reviewlens.text.document import Word
from reviewlens.text.korean.morphemes import morphemes
from reviewlens.text.korean.shapes import layouts

_UNSPACED_CHARACTERS = 8  # Nearly every properly spaced word is shorter.
_BECOMES = re.compile(r"(.+?)[지져졌진질짐집]")
_NEGATIONS = {"못": "못", "못하": "못", "아니": "아니다"}

# Spellings that count as one. MeCab takes the 들 of 마음에 들어요 for a form of 듣다.
_USUAL_FORMS = {
    "이쁘다": "예쁘다",
    "재밌다": "재미있다",
    "맛나다": "맛있다",
    "듣다": "들다",
    "없이다": "없다",
    "맘": "마음",
    "비추": "비추천",
    "굳": "굿",
    "자연": "자연스럽다",
}
# Nouns that name nothing that a shop could act on.
_VAGUE = """생각 정도 때문 경우 부분 처음 이번 다음 지금 오늘 어제 내일 하루 이틀 요즘 평소 자체 사람 전 후
때 앞 뒤 대비 구매 구입 주문 사용 제품 상품 물건 느낌 편 듯 건 거 것 점 별 말 중 안 번 분 하나"""
_VAGUE_NOUNS = frozenset(_VAGUE.split())

# A word, its start and end in the run, what follows it, and whether that is settled.
Placed = tuple[Word, int, int, int, bool]


@lru_cache(maxsize=1 << 16)
def read_run(output: str) -> tuple[int, list[Placed]]:
    """What the marks before a run's first word end, and its words."""
    parts = [part for line in output.split("\n") for part in morphemes(line)]
    surfaces, stems, kinds, tokens, content = zip(*parts, strict=True)
    leading, found = layouts("".join(kinds), len("".join(surfaces)) >= _UNSPACED_CHARACTERS)
    placed = []
    for whole, span, role, topic_at, opinion_at, negation_at, follows, settled in found:
        form = "".join(surfaces[span])
        topic = opinion = ""
        if topic_at:
            topic = "".join(stems[topic_at])
            topic = "" if topic in _VAGUE_NOUNS else _USUAL_FORMS.get(topic, topic)
        if opinion_at:
            opinion, kind = "".join(stems[opinion_at]), kinds[opinion_at.stop - 1]
            if "지/VX" in tokens and (becomes := _BECOMES.match("".join(surfaces[opinion_at.start :]))):
                opinion = becomes[1] + "지다"  # 깨지다 and 떨어지다 are words of their own.
            elif kind in "AVWEHR":
                opinion += "하다" if kind == "R" else "다"
            elif len(opinion) == 1 and "H" in kinds:
                opinion += "하다"
            opinion = "" if opinion in _VAGUE_NOUNS else _USUAL_FORMS.get(opinion, opinion)
        negation = "" if negation_at is None else _NEGATIONS.get(stems[negation_at], "안")
        word = Word(form, tokens[whole], tuple(filter(None, content[whole])), role, topic, opinion, negation)
        start = len("".join(surfaces[: span.start])) if span.start else 0
        if form:
            placed.append((word, start, start + len(form), follows, settled))
    return leading, placed
