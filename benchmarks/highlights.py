"""The default English highlights against human marks, beside the VADER lexicon and stock shap.

A highlight is right, and a span is found, when the two overlap with the same polarity. Neutral spans are left
out, so a highlight on one counts as wrong. The defaults take a sample. For the whole test splits:

    python -m benchmarks.highlights --sentences 574 --shap 20 --movies 8
"""

import argparse
import random

import numpy as np
from vaderSentiment.vaderSentiment import N_SCALAR, SentimentIntensityAnalyzer, negated

from benchmarks.harness import rows
from benchmarks.stock import stock_shap
from reviewlens.explainer import Explainer
from reviewlens.messages import Review
from reviewlens.settings import ExplainSettings
from reviewlens.text import segment
from reviewlens.training.faithfulness import faithfulness, random_values

MODEL = "nlptown/bert-base-multilingual-uncased-sentiment"
STARS = np.array([-1, -1, 0, 1, 1])
FAITHFULNESS_SENTENCES = 150


def coloured(document, values, least):
    """Each word whose value passes `least`, as a highlight."""
    words = zip(document.starts, document.ends, values, strict=True)
    return [(start, end, "positive" if v > 0 else "negative") for start, end, v in words if abs(v) > least]


def ours(explainer, documents):
    for result in explainer.stream(Review(0, document.text, language="en") for document in documents):
        yield result.words.value, [(h.start, h.end, h.label) for h in result.highlights]


def vader(documents):
    """Every word of the lexicon, turned round by a negation in the three words before it, as VADER does."""
    lexicon = SentimentIntensityAnalyzer().lexicon
    for document in documents:
        words = [word.tokens[0] for word in document.words]
        values = [
            lexicon.get(word, 0) * (N_SCALAR if negated(words[max(0, at - 3) : at]) else 1)
            for at, word in enumerate(words)
        ]
        yield values, coloured(document, values, 0)


def with_stock_shap(documents):
    """Colours each word that has over half of the sentence's largest value."""
    for document, values in zip(documents, map(stock_shap(MODEL, STARS), documents), strict=True):
        yield values, coloured(document, values, max(map(abs, values)) / 2)


def agreement(examples, marks):
    """Precision, recall, F1, and the share of characters highlighted."""
    right, found, characters = [], [], 0
    for example, (_, highlights) in zip(examples, marks, strict=False):
        spans = {
            (s["start"], s["end"], s["polarity"]) for s in example["spans"] if s["polarity"] != "neutral"
        }
        right += [any(overlap(highlight, span) for span in spans) for highlight in highlights]
        found += [any(overlap(highlight, span) for highlight in highlights) for span in spans]
        characters += sum(end - start for start, end, _ in highlights)
    precision, recall = np.mean(right or [0]), np.mean(found)
    share = characters / sum(len(example["text"]) for example in examples)
    return precision, recall, 2 * precision * recall / (precision + recall or 1), share


def overlap(one, other):
    return one[0] < other[1] and other[0] < one[1] and one[2] == other[2]


def opinion_spans(explainer, sentences, with_shap):
    examples = sample(rows("aste_14res", "test") + rows("aste_14lap", "test"), sentences)
    documents = [segment(example["text"], "en") for example in examples]
    marks = {"reviewlens": list(ours(explainer, documents)), "VADER": list(vader(documents))}
    print(
        "| highlights | sentences | precision | recall | F1 | characters | comprehensiveness | sufficiency |"
    )
    print("|---|---|---|---|---|---|---|---|")
    compare(explainer, examples, documents, marks)
    if with_shap:
        marks["stock shap"] = list(with_stock_shap(documents[:with_shap]))
        compare(explainer, examples[:with_shap], documents[:with_shap], marks)
    print(f"\nFaithfulness is on at most {FAITHFULNESS_SENTENCES} sentences.\n")


def compare(explainer, examples, documents, marks):
    judged = documents[:FAITHFULNESS_SENTENCES]

    def line(name, figures, values):
        faithful = faithfulness(explainer.pipelines["en"], judged, values)
        ends = f"{faithful.comprehensiveness:.3f} | {faithful.sufficiency:.3f}"
        print(f"| {name} | {len(examples)} | {figures} | {ends} |", flush=True)

    for name, own in marks.items():
        values = np.concatenate([values for values, _ in own[: len(judged)]])
        line(name, "{:.3f} | {:.3f} | {:.3f} | {:.1%}".format(*agreement(examples, own)), values)
    line("random words", " | | | ", random_values(judged))


def rationales(explainer, movies):
    examples = sample(rows("movie_rationales", "test"), movies)
    documents = [segment(example["text"], "en") for example in examples]
    print("| highlights | movie reviews | rationales | recall | characters |\n|---|---|---|---|---|")
    for name, marks in (("reviewlens", ours(explainer, documents)), ("VADER", vader(documents))):
        _, recall, _, share = agreement(examples, marks)
        spans = sum(len(example["spans"]) for example in examples)
        print(f"| {name} | {len(examples)} | {spans} | {recall:.3f} | {share:.1%} |", flush=True)


def sample(examples, count):
    """A smaller sample is the head of a larger one."""
    return random.Random(0).sample(examples, len(examples))[:count]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--sentences", type=int, default=60)
    parser.add_argument("--shap", type=int, default=1, help="How many of them stock shap explains.")
    parser.add_argument("--movies", type=int, default=1)
    arguments = parser.parse_args()
    explainer = Explainer(ExplainSettings(model=(MODEL,), device="cpu", threads=1))
    opinion_spans(explainer, arguments.sentences, arguments.shap)
    if arguments.movies:
        rationales(explainer, arguments.movies)


if __name__ == "__main__":
    main()
