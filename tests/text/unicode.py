"""Hostile but possible texts, and what must hold of any document cut from one."""

from itertools import accumulate, pairwise

import regex
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

SPELLINGS = """not very good battery but the don't 3.5 e.g. İyi ﬁne ｇｏｏｄ Ð www.a.com
배송이 빨라요 안 좋고 깨졌어요 근데 않아요 했음 ㅋㅋ ㅠ 1,000원 라고 다
<br> <b> </b> < > &amp; &#xD800; &#0; &#769; &eacute; & ; . ... ! ? , ( ) [1] " ' - ~"""
FRAGMENTS = [
    *SPELLINGS.split(),
    *["👨‍👩‍👧", "❤️", "1️⃣", "ℹ️", "🇰🇷", "🏽", "𝐚", "क्षि", "\u1100", "\u1161", "\u11a8", "\u0600"],
    *[
        " ",
        " ",
        " ",
        "\r\n",
        "\n",
        "\t",
        "\0",
        "\xa0",
        "\xad",
        "\u0301",
        "\u200b",
        "\u200d",
        "\ud83d",
        "\udc4d",
    ],
]
texts = st.lists(st.sampled_from(FRAGMENTS) | st.characters(), max_size=30).map("".join)
languages = st.sampled_from(["en", "ko"])
seeded = settings(
    max_examples=400, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)


def check_offsets(document):
    text = document.text
    graphemes = {0, *accumulate(map(len, regex.findall(r"\X", text)))}
    spans = list(zip(document.starts, document.ends, strict=True))
    assert len(spans) == len(document.words)
    assert all(start < end and {start, end} <= graphemes for start, end in spans)
    assert all(one[1] <= other[0] for one, other in pairwise(spans))
    for lengths in document.sentence_lengths, document.clause_lengths:
        assert sum(lengths) == len(spans)
        assert 0 not in lengths
    assert set(accumulate(document.sentence_lengths)) <= set(accumulate(document.clause_lengths))


def utf16_slice(text, start, end):
    """What JavaScript's text.slice(start, end) holds, as bytes."""
    return text.encode("utf-16-le", "surrogatepass")[2 * start : 2 * end]
