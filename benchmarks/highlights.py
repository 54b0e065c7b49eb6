"""The built-in models' highlights and labels, beside marks, stars and a checklist of hard sentences.

    python -m benchmarks.highlights [--method lrp] [--phrases values] [--model NAME]

It takes about five CPU minutes.
"""

import argparse
from collections import Counter

import orjson

from benchmarks.harness import DATA, rows
from reviewlens import Explainer, ExplainSettings, Review
from reviewlens.files.marks import marks_of
from reviewlens.training.marks import all_praise, mark_scores

MARKED = ("dmaste", "test"), ("marked_en", "dev"), ("marked_ko", "dev")
LABELLED = "amazon", "womens_clothing", "dynasent", "naver_shopping", "nsmc"


def explained(explainer, reviews):
    return list(explainer.stream(Review(0, row["text"]) for row in reviews))


def against_marks(explainer):
    print(
        "| marks | highlights | words | complaints | topics | aspects | opposite colour |\n"
        + "|---" * 7
        + "|"
    )
    for name, split in MARKED:
        reviews = rows(name, split)
        texts, marks = (
            [row["text"] for row in reviews],
            [marks_of(row["triples"], row["text"]) for row in reviews],
        )
        ours = [(result.highlights, result.keywords) for result in explained(explainer, reviews)]
        for title, shown in ("reviewlens", ours), ("every word as praise", map(all_praise, texts)):
            *f1, opposite = vars(mark_scores(texts, marks, shown)).values()
            figures = " | ".join("" if one is None else f"{one:.3f}" for one in f1)
            print(f"| {name} | {title} | {figures} | {opposite:.1%} |", flush=True)


def against_labels(explainer):
    """A set with no neutral rows is scored by the score's sign. A review that gets no score is wrong."""
    print("\n| labels | reviews | accuracy | the commonest label |\n|---|---|---|---|")
    for name in LABELLED:
        reviews = [row for row in rows(name, "test") if row["label"]]
        truth, results = [row["label"] for row in reviews], explained(explainer, reviews)
        signs = [result.score and ("positive" if result.score > 0 else "negative") for result in results]
        given = [result.label for result in results] if "neutral" in truth else signs
        right = sum(one == other for one, other in zip(truth, given, strict=True))
        commonest = max(Counter(truth).values())
        print(
            f"| {name} | {len(truth):,} | {right / len(truth):.1%} | {commonest / len(truth):.1%} |",
            flush=True,
        )


def passes(case, label, highlights):
    """The label is right, and each listed phrase meets a highlight of its colour and none of the other."""

    def colours(phrase):
        start = case["text"].index(phrase)
        return {one.label for one in highlights if one.start < start + len(phrase) and start < one.end}

    coloured = all(colours(phrase) == {side} for side in ("positive", "negative") for phrase in case[side])
    return coloured and case["label"] in (None, label) and not (case["plain"] and highlights)


def against_checklist(explainer):
    """A sentence in an undeclared language that has no model fails, though it is rightly left unread."""
    cases = list(map(orjson.loads, (DATA / "checklist" / "dev.jsonl").read_bytes().splitlines()))
    print(
        "\n| checklist | sentences | pass | every word as praise | failures by kind |\n|---|---|---|---|---|"
    )
    for language in "en", "ko":
        own = [case for case in cases if case["language"] == language]
        results = zip(own, explained(explainer, own), strict=True)
        failed = Counter(case["kind"] for case, one in results if not passes(case, one.label, one.highlights))
        trivial = sum(passes(case, "positive", all_praise(case["text"])[0]) for case in own)
        shares = f"{1 - failed.total() / len(own):.0%} | {trivial / len(own):.0%}"
        print(f"| {language} | {len(own)} | {shares} | {dict(failed.most_common())} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--method")
    parser.add_argument("--phrases", default="tagger")
    parser.add_argument("--model", action="append", default=[], help="As LANGUAGE=NAME.")
    flags = vars(parser.parse_args())
    flags["model"] = tuple(flags["model"])
    against_marks(explainer := Explainer(ExplainSettings(**flags)))
    against_checklist(explainer)
    against_labels(Explainer(ExplainSettings(**flags | {"method": "lrp"})))  # No method changes a label.


if __name__ == "__main__":
    main()
