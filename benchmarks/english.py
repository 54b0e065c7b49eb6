"""The English default: its Shapley error by budget, its speed beside nlptown's BERT-base, and the worker.

Arguments choose among `errors`, `speeds` and `worker`.
"""

import sys
import time
from collections import Counter

import numpy as np
import orjson

from benchmarks import streaming
from benchmarks.harness import cpu_seconds, rows
from reviewlens import Explainer, ExplainSettings, Review
from reviewlens.text import pieces, segment

BERT = "nlptown/bert-base-multilingual-uncased-sentiment"
SENTENCES, EXACT_BUDGET = 50, 2048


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


def errors(split="test", **settings):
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


def speeds(count=150):
    """On one thread, with nothing remembered. Shapley values get every tenth review, as BERT-base is slow."""
    reviews = [Review(0, row["text"]) for row in rows("amazon", "test", count)]
    print("\n| model | method | reviews | CPU µs a word | reviews a CPU second | times the first |")
    print("|---" * 6 + "|")
    first = None
    for model, phrases in (BERT, "values"), ("en-reviews", "tagger"):
        for method, own in ("shapley", reviews[::10]), ("lrp", reviews):
            ready = explainer(model=(model,), method=method, phrases=phrases)
            seconds = cpu_seconds(lambda own=own, ready=ready: list(ready.stream(own)))
            cost = seconds / sum(len(review.text.split()) for review in own)
            first = first or cost
            figures = f"{len(own)} | {cost * 1e6:,.0f} | {len(own) / seconds:.1f} | {first / cost:.1f}"
            print(f"| {model} | {method} | {figures} |", flush=True)


def worker():
    """Every Amazon test review, through Kafka and one worker at its defaults."""
    records = [(row["id"].encode(), orjson.dumps(row)) for row in rows("amazon", "test")]
    with streaming.cluster() as new_rig, new_rig() as rig:
        child, _ = streaming.start_worker(rig, choices=())
        started, used = time.monotonic(), streaming.cpu_seconds([child])
        streaming.publish(rig, records)
        rig.settle(seconds=1800)
        seconds, used = time.monotonic() - started, streaming.cpu_seconds([child]) - used
        statuses = Counter(result["status"] for result in rig.results().values())
        counted = sum(total["reviews"] for (_, window), total in rig.totals().items() if window == "all")
        print(f"\nThe worker: {dict(statuses)} and {counted:,} in the totals, of {len(records):,} reviews.")
        print(f"{seconds:.0f} s, {used:.0f} CPU s, {streaming.peak_megabytes(child):.0f} MB at the peak.")


if __name__ == "__main__":
    for part in errors, speeds, worker:
        if part.__name__ in sys.argv or not sys.argv[1:]:
            part()
