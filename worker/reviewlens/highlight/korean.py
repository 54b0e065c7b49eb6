"""Korean phrases and their keywords."""

import re

from reviewlens.highlight.grammar import Grammar
from reviewlens.text.document import Word

# The letters are in grammar.py, and D stands for a few intensifiers and negations.
# A verb's evidence often lies on its noun (냄새가 나요), but an adjective's subject only leads in to it.
_UNIT = re.compile(
    r"""( (?: D [no] (?= [dm!]{0,4} q | D m (?![qv]) | [d!] D l ) | o (?= D n (?! [dm!]{0,4} [qv] ) ) )? )
    D (?: (?: m D )? (q) | (?: [no] D )? (?: m D )? (v) | (?<=[d!]) (l) | (m) l? | (n) l? )
    (?: f? D x )*""".replace("D", "[d!]{0,4}"),
    re.VERBOSE,
)
_WEIGHTS = {"q": 1.7, "v": 0.7, "m": 0.5, "n": 0.4, "l": 0.4}
_JOINS = re.compile("q")
_COMPLETES = re.compile(r"(?<=[qv])(?:f[vx]|[no](?![dm!]{0,4}[qvl]))|(?<=n)o$")  # 쓸 수 없어요, 빠른 배송

_NEED_A_NOUN = {"없다", "있다", "맞다", "많다", "적다", "들다", "나다", "되다", "안되다", "생기다", "걸리다"}
_COMPOUNDS = {"맛 없다": "맛없다", "맛 있다": "맛있다", "재미 없다": "재미없다", "재미 있다": "재미있다"}
_NEGATED = {"안": "하지 않다", "못": "하지 못하다"}
# Verdicts, whichever way they go, and the nouns of idioms.
_NEVER_TOPICS = {"굿", "짱", "최고", "최악", "대박", "만족", "실망", "쓰레기", "고급", "짜증", "마음", "의사"}
_REACH = 4  # Words between an opinion and its topic.


def _opinion(words: list[Word], start: int, end: int, head: int) -> str:
    word = words[head]
    keyword, negation = word.opinion, ""
    for other in words[start:end]:
        negation = other.negation or negation
    if not keyword or (word.role in ("light", "manner") and not negation and keyword != "빠르다"):
        return ""
    if negation == "아니다":
        return "" if keyword[-1] == "다" else f"{keyword} 아니다"
    if negation:
        stem = keyword.removesuffix("하다") if len(keyword) > 3 else keyword
        keyword = (
            f"{negation} {keyword}" if stem[-1] == "다" or negation == "not" else stem + _NEGATED[negation]
        )
    if word.opinion not in _NEED_A_NOUN:
        return keyword
    before = words[start]
    noun = word.topic or before.topic or ("마음" if before.opinion == "마음" else "")
    if not noun:
        return keyword if negation else ""
    keyword = f"마음에 {keyword}" if noun == "마음" else f"{noun} {keyword}"
    return _COMPOUNDS.get(keyword, keyword)


def _topic(words: list[Word], start: int, end: int, head: int) -> tuple[str, int, int] | None:
    """The nearest noun up to the head in its clause, or else the one that comes next."""
    for at in (*range(head, max(start, head - _REACH) - 1, -1), *range(head + 1, min(end, head + 2))):
        word = words[at]
        if word.topic and word.topic not in _NEVER_TOPICS and (at != head or word.role != "noun"):
            return word.topic, at, at + 1
    return None


KOREAN = Grammar(
    _UNIT,
    _WEIGHTS,
    _JOINS,
    _COMPLETES,
    _opinion,
    _topic,
    longest_gap=1,
    largest_mood=0.15,
    least_complaint=0.0,
)
