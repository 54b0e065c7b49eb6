"""The English default: its Shapley error by budget, and its speed beside nlptown's BERT-base.

The models take turns on the same Amazon reviews, on one thread, with nothing remembered.
"""

import sys

import numpy as np

from benchmarks.harness import cpu_seconds, rows
from reviewlens import Explainer, ExplainSettings, Review
from reviewlens.text import pieces, segment

BERT = "nlptown/bert-base-multilingual-uncased-sentiment"
SENTENCES, EXACT_BUDGET = 60, 2048


def explainer(**settings):
    ready = Explainer(ExplainSettings(device="cpu", threads=1, **settings))
    ready.explain_text("Warm it up.", "en")
    return ready


def sentences(split):
    """Of 10 to 14 words, so that every subset can be played."""
    for row in rows("amazon", split):
        document = segment(row["text"], "en", casual=True)
        words, start = pieces(document), 0
        for length in document.sentence_lengths:
            if 10 <= length <= 14 and (length < 13 or start % 4 == 0):
                yield Review(0, "".join(words[start : start + length]).strip(), language="en")
            start += length


def errors(split, **settings):
    reviews = [review for review, _ in zip(sentences(split), range(SENTENCES), strict=False)]

    def values(**own):
        results = explainer(scope="review", **settings, **own).explain(reviews)
        return [np.array(result.words.value) for result in results]

    exact = values(budget=EXACT_BUDGET)
    print("| budget | mean relative L2 error |\n|---|---|")
    for budget in range(2, 8):
        pairs = zip(values(budget=budget), exact, strict=True)
        print(f"| {budget} | {np.mean([np.linalg.norm(a - b) / np.linalg.norm(b) for a, b in pairs]):.3f} |")
    even = [np.linalg.norm(b - b.mean()) / np.linalg.norm(b) for b in exact]
    print(f"| equal shares | {np.mean(even):.3f} |", flush=True)


def speeds(count):
    """BERT-base with Shapley values gets a tenth of the reviews. Each time is divided by its words."""
    reviews = [Review(0, row["text"]) for row in rows("amazon", "test", count)]
    print(
        "\n| model | method | reviews | CPU µs a word | reviews a CPU second | times the first |\n"
        + "|---" * 6
        + "|"
    )
    first = None
    for model, method, share in [
        (BERT, "shapley", 10), (BERT, "lrp", 1), ("en-reviews", "shapley", 10), ("en-reviews", "shapley", 1),
        ("en-reviews", "lrp", 1),
    ]:  # fmt: skip
        own, ready = (
            reviews[::share],
            explainer(model=(model,), method=method, phrases="values" if model == BERT else "tagger"),
        )
        seconds = cpu_seconds(lambda own=own, ready=ready: list(ready.stream(own)))
        cost = seconds / sum(len(review.text.split()) for review in own)
        first = first or cost
        figures = f"{len(own)} | {cost * 1e6:,.0f} | {len(own) / seconds:.1f} | {first / cost:.1f}"
        print(f"| {model} | {method} | {figures} |", flush=True)


if __name__ == "__main__":
    errors("test")
    speeds(*map(int, sys.argv[1:] or [300]))
