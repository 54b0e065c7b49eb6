"""MeCab's morphemes, each reduced to one letter for the grammar to match on.

N noun         L Latin word    9 number      B pronoun, counter or other bound word
P prefix       R root          S suffix      H the 하, 되 or 스럽 that makes a predicate
A adjective    V verb          C copula      X auxiliary      K 않, 없, 아니, 못하, 말
D adverb       I intensifier   G 안, 못      O conjunction    U unknown, or an exclamation
t particle of a subject, topic or object     j other particle   q quoting particle
f final ending     c ending of a clause      e ending that leads into the next word
m adnominal ending    z nominalising ending    p tense or honorific
w ㅋㅋ, ㅠㅠ       . full stop     , comma      - hyphen or slash     ~ tilde, emoji     * other mark
"""

import re
import threading
from functools import lru_cache
from typing import NamedTuple

# Particles, endings, suffixes, marks and unknowns. Prefixes stay: without 불, 불만족 would read as 만족.
_STOP_TAG = re.compile(r"J|E|XS|VCP|S[FECYS]|UN|NA")

_KIND_OF_TAG = {
    **{"NNG": "N", "NNP": "N", "SL": "L", "SH": "N", "SN": "9", "XPN": "P", "XR": "R", "XSN": "S"},
    **dict.fromkeys(["NNB", "NNBC", "NP", "NR", "MM"], "B"),
    **{"XSA": "H", "XSV": "H", "VA": "A", "VV": "V", "VCP": "C", "VX": "X", "VCN": "K"},
    **{"MAG": "D", "MAJ": "O", "JKS": "t", "JKC": "t", "JKO": "t", "JX": "t", "JKQ": "q"},
    **dict.fromkeys(["JKB", "JKG", "JKV", "JC"], "j"),
    **{"EF": "f", "EC": "c", "ETM": "m", "ETN": "z", "EP": "p"},
}
_KIND_OF_WORD = {
    f"{stem}/{tag}": kind
    for kind, tags, stems in [
        ("G", "MAG", "안 못"),
        ("K", "VX VV VA", "않 없 못하"),
        ("K", "VX", "말"),
        ("K", "MAG", "없이"),
        ("X", "VA", "같"),
        ("O", "MAG", "다만 단 대신 그래도"),
        (
            "I",
            "MAG NNG IC",
            "너무 넘 너무너무 너무나 정말 정말로 진짜 완전 완전히 매우 아주 엄청 되게 참 꽤 무척",
        ),
        (
            "I",
            "MAG NNG",
            "조금 좀 쫌 약간 살짝 많이 전혀 절대 제일 젤 가장 훨씬 상당히 굉장히 더 덜 잘 딱 다소",
        ),
        ("I", "MAG NNG", "적극 강력 그다지 그닥 겁나 심히 영 너무나도"),
        (
            "e",
            "EC",
            "지 게 아 어 여 아야 어야 야 도록 러 으러 려고 으려고 질 진 지도 지는 긴 기도 다고 라고 ᆫ다고",
        ),
        ("j", "JX", "까지 부터 마다 밖에"),
        ("f", "JX", "요"),
    ]
    for tag in tags.split()
    for stem in stems.split()
}
# Without punctuation, MeCab often tags the ending of a sentence as a connective.
_FINAL_ENDING = re.compile(r"(?:[요다죠용욤염네삼듯음당]|[^아어]여|[어아네]여|니까|세여|ᆷ)$")
_EMOTICON = re.compile(r"[ㄱ-ㅣ]+")
_MARKS = [(re.compile(r"[.!?…。]"), "."), (re.compile(r"[,:()\[\]]"), ","), (re.compile(r"^[-/+&_'·]$"), "-")]
_FLOURISH = re.compile(r"[~^;☀-➿⭐\U0001f000-\U0001faff]")

_local = threading.local()  # A tagger serves one thread.


class Morpheme(NamedTuple):
    """A contraction such as 예뻐요 is several morphemes, of which the first holds the whole surface."""

    surface: str
    stem: str
    kind: str
    token: str
    content: str  # The token, or "" if it has a stop tag.


def parse(runs: list[str]) -> list[str]:
    """MeCab's output for each run of characters without a space, from one pass over them all."""
    try:
        tagger = _local.tagger
    except AttributeError:
        from mecab_ko import Tagger

        tagger = _local.tagger = Tagger(r"-F '%M\v%H\n' -U '%M\v%H\n' -E '\t'")
    # Tabs, because a few of the dictionary's entries end in a space and would swallow it.
    output: str = tagger.parse("\t".join(runs))
    return output.split("\n\t")[:-1]


@lru_cache(maxsize=1 << 16)
def morphemes(line: str) -> tuple[Morpheme, ...]:
    """Read one line of `parse`'s output."""
    surface, _, features = line.partition("\v")
    tag = features[: features.index(",")]
    if ",Inflect," not in features:
        return (_morpheme(surface, surface.lower(), tag),)
    first, *rest = (part.split("/")[:2] for part in features.rpartition(",")[2].split("+"))
    return _morpheme(surface, *first), *(_morpheme("", *part) for part in rest)


def _morpheme(surface: str, stem: str, tag: str) -> Morpheme:
    token = f"{stem}/{tag}"
    kind = _KIND_OF_WORD.get(token) or _KIND_OF_TAG.get(tag, "U")
    if surface and not surface.isalnum() and not any(map(str.isalnum, surface)):
        kind = next((kind for marks, kind in _MARKS if marks.search(surface)), "*")
        kind = "~" if kind in "*," and _FLOURISH.search(surface) else kind
    elif kind == "c" and _FINAL_ENDING.search(stem):
        kind = "f"
    elif surface < "가" and _EMOTICON.fullmatch(surface):
        kind = "w"
    return Morpheme(surface, stem, kind, token, "" if _STOP_TAG.match(tag) else token)
