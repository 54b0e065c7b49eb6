"""MeCab's morphemes, each reduced to one letter for the grammar to match on.

N noun         L Latin word    9 number       B pronoun, counter or other bound word
P prefix       R root          S suffix       H the 하, 되 or 스럽 that makes a predicate
A adjective    V verb          W plain verb   Y plain noun      E 있, 없, 맞, 많, 적
C copula       X auxiliary     K 않, 못하, 말, 아니
D adverb       I intensifier   G 안, 못       O conjunction      U unknown, or an exclamation
t particle of a subject, topic or object      j other particle   p tense, plural or 의
F polite final ending          f plain final ending, or the nominalising ㅁ       d a bare 다
c ending of a clause           e ending that leads into the next word
w ㅋㅋ, ㅠㅠ     . full stop     : ellipsis     , comma    ( bracket     - hyphen     ~ emoji     * other mark
"""

import re
import threading
from functools import lru_cache
from typing import NamedTuple

# Particles, endings, suffixes, marks and unknowns. Prefixes stay: without 불, 불만족 would read as 만족.
_STOP_TAG = re.compile(r"J|E|XS|VCP|S[FECYS]|UN|NA")

_TAGS_OF_KIND = {
    "N": "NNG NNP SH",
    "L": "SL",
    "9": "SN",
    "B": "NNB NNBC NP NR MM",
    "P": "XPN",
    "R": "XR",
    "S": "XSN",
    "H": "XSA XSV",
    "A": "VA",
    "V": "VV",
    "C": "VCP",
    "X": "VX",
    "K": "VCN",
    "D": "MAG",
    "O": "MAJ",
    "t": "JKS JKC JKO JX",
    "j": "JKB JKV JKQ JC",
    "p": "EP JKG",
    "f": "EF ETN",
    "c": "EC",
    "e": "ETM",
}
_KIND_OF_TAG = {tag: kind for kind, tags in _TAGS_OF_KIND.items() for tag in tags.split()}
_KIND_OF_TOKEN = {
    f"{stem}/{tag}": kind
    for kind, tags, stems in [
        ("G", "MAG", "안 못"),
        ("K", "VX VV VA", "않 못하"),
        ("K", "VX", "말"),
        ("W", "VV", "가 오 받 보 주 먹 마시 쓰 쓸 사 살 팔 시키 입 신 넣 알 모르 만들 보내 들어가 나오 찾"),
        ("W", "VV VA", "줏 대하 비하 믿 어리 재"),
        ("A", "MAG", "별로 별루 그닥"),
        (
            "Y",
            "NNG",
            "구매 구입 주문 사용 도착 생각 이용 확인 선물 재구매 느낌 제품 상품 물건 사람 정도 경우",
        ),
        ("Y", "NNG", "부분 상태 속도 개인"),
        (
            "B",
            "NNG",
            "처음 이번 다음 지금 오늘 어제 내일 하루 이틀 요즘 평소 지난주 자체 대비 전 후 때 앞 뒤 안",
        ),
        ("B", "NNG", "엄마 아빠 아들 딸 아이 애 아기 애기 남편 신랑 아내 와이프 친구 조카 집"),
        ("B", "NNG", "후기 리뷰 별 말 편 부모 예정 개"),
        ("p", "XSN", "들 님 쯤 씩"),
        ("E", "VV VA", "없 있 잇 맞 많 적"),
        ("E", "VX", "없"),
        ("E", "MAG", "없이"),
        ("X", "VA VV", "같 하 싶 보이 그렇 그러 드리"),
        ("O", "MAG", "다만 단 대신 그래도"),
        ("I", "MAG NNG IC", "너무 넘 너무너무 넘넘 너무나 너무나도 정말 정말로 진짜 완전 완전히 매우 아주"),
        ("I", "MAG NNG", "엄청 되게 참 꽤 무척 조금 좀 쫌 약간 살짝 많이 전혀 절대 제일 젤 가장 훨씬"),
        ("I", "MAG NNG", "상당히 굉장히 더 덜 잘 딱 다소 적극 그다지 겁나 심히 영 제대로 다시는 다신"),
        ("B", "MAG", "그냥 걍 또 이제 아직 일단 역시 바로 그대로 계속 왜 좀더 같이 다시 거의 항상 늘"),
        ("e", "EC", "지 게 아 어 ㅓ ㅏ 여 아야 어야 ㅓ야 야 도록 러 으러 려 려고 으려고 ㄹ려고 을려고 고자"),
        ("e", "EC", "질 진 지도 지는 긴 기도 다고 라고 ᆫ다고 ㄴ다고 냐고 으라고"),
        ("e", "ETN", "기"),
        ("d", "EC EF MAG", "다"),
        ("f", "NNB", "듯"),
        ("c", "EF", "아 어 ㅓ ㅏ 는데 은데 ᆫ데 ㄴ데 던데 지만 고 니까 으니까"),
        ("j", "JX", "까지 부터 마다 밖에"),
    ]
    for tag in tags.split()
    for stem in stems.split()
}
# Without punctuation, MeCab often tags a sentence's ending as a connective, a particle or an unknown word.
_POLITE_ENDING = re.compile(r"(?:[요죠용욤염]|니[다당]|[어아네세ㅓㅏ]여)/(?:E[CF]|JX|MM|XR|UNKNOWN)$")
_PLAIN_ENDING = re.compile(
    r"(?:(?<![려어아ㅓㅏ])다|[당네냐삼음냠ㅁ\u1106\u11b7]|구나|더라|랄까|[던는]가)/EC$"
)
_EMOTICON = re.compile(r"[ㄱ-ㆎ]+")
_MARK = re.compile(
    r"(.*(?:\.\.|…))|(.*[.!?。])|(.*[~^;☀-➿⭐\U0001f000-\U0001faff])|(.*[,:])|(.*[(\[])|([-/+&_'·]$)|()"
)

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
    if ",Inflect," not in features:
        return (_morpheme(surface, surface.lower(), features.partition(",")[0]),)
    parts = features.rpartition(",")[2]
    if (
        "하" in surface and "않" not in surface
    ):  # The dictionary reads 좋아하 as 좋아 않, and would negate it.
        parts = parts.replace("않/", "하/")
    first, *rest = [part.split("/")[:2] for part in parts.split("+")]
    return _morpheme(surface, *first), *[_morpheme("", *part) for part in rest]


def _morpheme(surface: str, stem: str, tag: str) -> Morpheme:
    token = f"{stem}/{tag}"
    kind = _KIND_OF_TOKEN.get(token) or _KIND_OF_TAG.get(tag, "U")
    if surface and not any(map(str.isalnum, surface)):
        mark = _MARK.match(surface)
        kind = ":.~,(-*"[mark.lastindex - 1] if mark and mark.lastindex else "*"
    elif kind in "cftBRU" and _POLITE_ENDING.search(token):
        kind = "F"
    elif kind == "c" and _PLAIN_ENDING.search(token):
        kind = "f"
    elif surface < "가" and _EMOTICON.fullmatch(surface):
        kind = "w"
    return Morpheme(surface, stem, kind, token, "" if _STOP_TAG.match(tag) else token)
