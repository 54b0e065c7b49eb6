"""Which keywords an overview must hold, so that its lists are exact wherever the weight filter stands."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import islice

from reviewlens.stats.totals import KeywordTotal, Totals

TOP = 12
WEIGHT_STEPS = 20
FEW_REVIEWS = 30


@dataclass(frozen=True)
class Rankings:
    """Opinion words for each label, and topics, the most frequent first."""

    words: dict[str, list[KeywordTotal]]
    topics: list[KeywordTotal]


def least_support(totals: Totals) -> int:
    """A keyword seen once says nothing, unless there are hardly any reviews."""
    return 1 if totals.reviews < FEW_REVIEWS else 2


def rank(totals: Totals, labels: list[str]) -> Rankings:
    """An opinion word is ranked under each label, by the reviews in which it has that label."""
    support = least_support(totals)
    words = defaultdict(list)
    for keyword in totals.keywords:
        for label, reviews in keyword.labels.items():
            if keyword.kind == "opinion" and reviews >= support:
                words[label].append(keyword)
    for label, keywords in words.items():
        keywords.sort(key=lambda keyword: -keyword.labels[label])
    topics = [
        keyword for keyword in totals.keywords if keyword.kind == "topic" and keyword.reviews >= support
    ]
    return Rankings({label: _ever_top(words[label]) for label in labels}, _ever_top(topics))


def _ever_top(ranked: list[KeywordTotal]) -> list[KeywordTotal]:
    """Those among the first TOP at some step of the filter."""
    kept: set[int] = set()
    for step in range(WEIGHT_STEPS + 1):
        heavy = (place for place, keyword in enumerate(ranked) if keyword.weight >= step / WEIGHT_STEPS)
        kept.update(islice(heavy, TOP))
    return [ranked[place] for place in sorted(kept)]
