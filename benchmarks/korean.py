"""`explain` with the Korean default, beside bare MeCab parsing of the same reviews.

Both read each review of the test splits once, on one thread, so every cache starts cold. They take turns
on slices of the reviews, so that a change in the machine's speed falls on both.
"""

import sys

from mecab_ko import Tagger

from benchmarks.harness import cpu_seconds, rows
from reviewlens.explainer import Explainer
from reviewlens.messages import Review
from reviewlens.settings import ExplainSettings

SLICE = 1000


def measure(explainer, tagger, texts):
    parsing = explaining = 0.0
    for start in range(0, len(texts), SLICE):
        reviews = [
            Review(index, text, language="ko")
            for index, text in enumerate(texts[start : start + SLICE], start)
        ]
        parsing += cpu_seconds(lambda batch=reviews: [tagger.parse(review.text) for review in batch])
        explaining += cpu_seconds(lambda batch=reviews: list(explainer.stream(batch)))
    return parsing, explaining


def main(count=20_000):
    explainer, tagger = Explainer(ExplainSettings(device="cpu", threads=1)), Tagger()
    explainer.explain([Review(0, "모델과 사전을 읽어서 좋아요")])
    print("| reviews | count | MeCab, a CPU second | explain, a CPU second | share of MeCab's speed |")
    print("|---|---|---|---|---|")
    for name in ("naver_shopping", "nsmc"):
        texts = [row["text"] for row in rows(name, "test", count)]
        for text in texts:  # Pages the dictionary in, for both.
            tagger.parse(text)
        parsing, explaining = measure(explainer, tagger, texts)
        speeds = f"{len(texts) / parsing:,.0f} | {len(texts) / explaining:,.0f}"
        print(f"| {name} | {len(texts):,} | {speeds} | {parsing / explaining:.0%} |")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
