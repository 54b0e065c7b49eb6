"""Results built from a small notation, so that a test says exactly what the report is given."""

import random
import re
from datetime import UTC, datetime, timedelta

import orjson

from reviewlens.messages import Highlight, Keyword, ModelRef, Result, Sentence, Words
from reviewlens.report.content import gather
from reviewlens.report.settings import ReportSettings

MODEL = ModelRef("test-model", "0123456789abcdef")


def result(id, text, label="positive", keywords=(), *, product=None, day=None, language="en", **fields):
    """A keyword is (word, kind, label, weight), and stands in `text`. The opinions are highlighted."""
    spans = [match.span() for match in re.finditer(r"\S+", text)]
    found = [Keyword(*k, text.index(k[0]), text.index(k[0]) + len(k[0])) for k in keywords]
    pulls = {k.start: -k.weight if k.label == "negative" else k.weight for k in found if k.kind == "opinion"}
    values = [pulls.get(start, 0.01) for start, _ in spans]
    highlights = [
        Highlight(k.start, k.end, k.start, k.end, k.keyword, k.label, pulls[k.start])
        for k in sorted(found, key=lambda k: k.start)
        if k.kind == "opinion"
    ]
    defaults = {
        "schema": 1,
        "id": id,
        "product_id": product,
        "timestamp": datetime.fromisoformat(day).replace(tzinfo=UTC) if day else None,
        "text": text,
        "language": language,
        "status": "ok" if label else "empty",
        "label": label,
        "score": sum(values) if label else None,
        "probabilities": {},
        "highlights": highlights,
        "keywords": found,
        "sentences": [Sentence(0, len(text), sum(values), 0)],
        "words": Words([start for start, _ in spans], [end for _, end in spans], values, values),
        "model": MODEL if label else None,
        "method": "shapley" if label else None,
        "evaluations": 1,
    }
    return Result(**defaults | fields)


def random_results(count, seed, *, products=5, labels=("positive", "negative", "neutral")):
    rng = random.Random(seed)
    vocabulary = [(f"{kind}{number:02}", kind) for kind in ("opinion", "topic") for number in range(40)]
    results = []
    for id in range(count):
        chosen = rng.sample(vocabulary, rng.randint(1, 5))
        keywords = [(word, kind, rng.choice(labels), rng.uniform(0.01, 1)) for word, kind in chosen]
        day = datetime(2024, 1, 1) + timedelta(rng.randrange(700))
        results.append(
            result(
                id,
                " and ".join(word for word, _ in chosen),
                rng.choice(labels),
                keywords,
                product=rng.choice([None, *(f"p{number}" for number in range(products))]),
                day=day.isoformat() if rng.random() < 0.9 else None,
            )
        )
    return results


def content_of(results, **settings):
    return gather(results, ReportSettings(**settings))


def json_lines(results):
    return b"".join(orjson.dumps(each) + b"\n" for each in results)
