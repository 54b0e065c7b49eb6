"""Korean keywords: a phrase or a topic in its dictionary form."""

import re
from collections.abc import Sequence
from functools import lru_cache

from reviewlens.text.document import Word
from reviewlens.text.korean.morphemes import parse

MOST_WORDS = 4

_NOT_HEADS = {"auxiliary", "degree", "negation", "emoticon", "conjunction", "function"}
_TELLING = {"잘", "덜", "더", "다시는"}  # Intensifiers that change what a verb says: 잘 맞다.
_NEED_A_NOUN = {"없다", "있다", "맞다", "많다", "적다", "들다", "나다", "되다", "안되다", "생기다", "심하다"}
_TO_ONES_LIKING = {"맘에", "마음에"}
_NEGATED = {"안": "하지 않다", "못": "하지 못하다"}
_SAME = {  # Spellings that count as one.
    "맛 없다": "맛없다",
    "맛 있다": "맛있다",
    "재미 없다": "재미없다",
    "재미 있다": "재미있다",
    "마음 들다": "마음에 들다",
    "마음 안 들다": "마음에 안 들다",
    "안 마음에 들다": "마음에 안 들다",
    "비추": "비추천",
    "별루": "별로",
    "굳": "굿",
    "잘 쓸다": "잘 쓰다",
    "잘 살다": "잘 사다",
    "맘": "마음",
    # MeCab takes a particle for part of these nouns, or the reverse.
    **{noun + particle: noun for noun in "색향맛천양" for particle in "이도은"},
    "가성": "가성비",
    "길": "길이",
}
_MISREAD = {"아쉬": "아쉽다", "이쁘": "예쁘다", "이쁩": "예쁘다", "이뿌": "예쁘다", "후져": "후지다"}
_ONE_WITH_THEIR_NOUN = {"만족", "불만족", "실망"}  # 만족스럽다 says no more than 만족 does.
_INTENSIFIER = re.compile(r"^(?:완전|너무|진짜|정말|적극|강력)(?=..)|[ㄱ-ㅣ]+$")
_PARTICLE = re.compile(r"(.+)/J[A-Z]+|([들님])/XSN")
_MARK = re.compile(r".+/S[FECYS]|[ㄱ-ㅣ]+/(?:IC|UN|NN|MAG).*")
_NOUNS = r"(?:\S+/(?:NN[GP]|X[PS]N|SL) )+"
# The noun of a word that holds more: after an adjective (빠른배송), or before a predicate (배송도빠르고).
_INNER_NOUN = re.compile(rf"(?:\S+/(?:VA|XR|XSA) )+\S+/ETM ({_NOUNS})|({_NOUNS})\S+/(?:J|V|MAG|XR)")
_PREDICATE = re.compile(r".+/(?:V[AVX]|XS[AV])")
_FULL_NAME = re.compile(
    r"(?!이유식)([김이박최정강조윤장임한오서신권황안송전홍유고문양손배백허남심노하곽성차주우구민류진]..)[은는이가의도]?"
)


def opinion_keyword(words: Sequence[Word], start: int, end: int) -> str:
    """The phrase less its intensifiers, with its last word in the dictionary form: 후회 없다."""
    head = end - 1
    while head >= start and words[head].role in _NOT_HEADS:
        head -= 1
    head = end - 1 if head < start else head
    word, negation, parts = words[head], "", []
    for before in words[max(start, head - MOST_WORDS + 1) : head]:
        if before.role == "negation":
            negation = before.negation
        elif before.role != "degree" or (before.form in _TELLING and word.role != "quality"):
            parts += [negation, _inner_form(before)] if negation else [_inner_form(before)]
            negation = ""
    if word.opinion in _NEED_A_NOUN:
        if word.topic:  # 문제없어요
            parts.append(word.topic)
        elif not parts and start and is_noun(words[start - 1]):
            parts.append(_inner_form(words[start - 1]))
    for after in words[head:end]:
        negation = after.negation or negation
    keyword = _dictionary_form(word)
    keyword = " ".join([*parts, _negated(keyword, negation) if negation and keyword else keyword])
    return _SAME.get(keyword, keyword)


def topic_keyword(words: Sequence[Word]) -> str:
    """The last noun, with any bare nouns before it, and no particle. A person's name is left out."""
    first = len(words) - 1
    while first and "/J" not in words[first - 1].tokens[-1]:
        first -= 1
    return " ".join(filter(None, map(_topic, words[first:])))


def is_noun(word: Word) -> bool:
    return word.role in ("noun", "detail")


@lru_cache(maxsize=1 << 13)
def _dictionary_form(word: Word) -> str:
    if word.role == "emoji" or word.form[:2] in _MISREAD:
        return _MISREAD.get(word.form[:2], word.opinion)
    if word.form in _TO_ONES_LIKING:
        return "마음에 들다"
    if is_noun(word):
        return _INTENSIFIER.sub("", _without_particles(word)[0])
    if word.opinion == "좋다" and "겠/EP" in word.tokens:  # A wish, which is no praise.
        return "좋겠다"
    if "스럽/XSA" in word.tokens and word.opinion and word.opinion not in _ONE_WITH_THEIR_NOUN:
        return word.opinion.removesuffix("하다").removesuffix("스럽다") + "스럽다"
    if f"{word.opinion}/MAG 하/XS" in " ".join(word.tokens):  # 뻑뻑 cannot stand alone, as 만족 can.
        return f"{word.opinion}하다"
    if word.opinion:
        return word.opinion
    stems: list[str] = []  # A plain verb, such as 잘샀어요 or 재구매합니다.
    for token in word.tokens:
        stem, _, tag = token.rpartition("/")
        if _PREDICATE.fullmatch(token):
            return "".join(stems) if stem == "하" and stems else "".join([*stems, stem, "다"])
        if stem not in ("안", "못", "너무") and not tag.startswith("J"):
            stems.append(f"{stem} " if tag == "MAG" else stem)
    return _without_particles(word)[0]


def _negated(keyword: str, negation: str) -> str:
    if negation == "아니다":
        return f"안 {keyword}" if keyword[-1] == "다" else f"{keyword} 아니다"
    stem = keyword.removesuffix("하다") if len(keyword) > 3 else keyword
    return f"{negation} {keyword}" if stem[-1] == "다" or negation == "not" else stem + _NEGATED[negation]


@lru_cache(maxsize=1 << 13)
def _inner_form(word: Word) -> str:
    """A subject or an object loses its particle."""
    if word.form in _TO_ONES_LIKING:
        return "마음에"
    return _without_particles(word)[0] if is_noun(word) and "/JKB" not in " ".join(word.tokens) else word.form


@lru_cache(maxsize=1 << 13)
def _topic(word: Word) -> str:
    noun, tokens = _without_particles(word)
    if word.role in ("emoji", "emoticon") or not tokens:
        return ""
    if inner := _INNER_NOUN.match(" ".join(tokens) + " "):
        noun = "".join(token.rpartition("/")[0] for token in (inner[1] or inner[2]).split())
    elif word.role == "quality" and "/E" in tokens[-1] and "/ETN" not in tokens[-1]:
        return ""
    return "" if _names_a_person(noun, word) else _SAME.get(noun, noun.lower())


def _without_particles(word: Word) -> tuple[str, list[str]]:
    """By its spelling, since MeCab often cuts a noun wrongly (내 + 구성) but seldom mistakes its particle."""
    form, tokens = word.form, [token for token in word.tokens if not _MARK.fullmatch(token)]
    while tokens[1:] and (particle := _PARTICLE.fullmatch(tokens[-1])):
        form, tokens = form.removesuffix(particle[1] or particle[2]), tokens[:-1]
    return form, tokens


def _names_a_person(noun: str, word: Word) -> bool:
    """MeCab takes many loan words for names, so a name also needs a surname or a title."""
    if "씨/NNB" in word.tokens or (len(noun) > 2 and noun.endswith(("쌤", "씨")) and noun != "마음씨"):
        return True
    name = _FULL_NAME.fullmatch(noun)
    return bool(name or "님/XSN" in word.tokens) and ",인명," in parse([name[1] if name else noun])[0]
