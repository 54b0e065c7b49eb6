"""Every accuracy and faithfulness figure in docs/models.md, on the test splits.

Run it as `.venv/bin/python -m benchmarks.accuracy`, since it needs the train extra. The models that are not
built in are trained first, into build/bundles, on one thread: about seven CPU minutes in all.
"""

import argparse
from collections import defaultdict
from dataclasses import replace

import numpy as np
from rich.progress import Progress

from benchmarks.built_ins import MINILM, trained
from benchmarks.harness import rows
from reviewlens.explainer import Explainer
from reviewlens.files import Example
from reviewlens.messages import Review
from reviewlens.models.bundle import Bundle
from reviewlens.models.load import find_bundle, start_model
from reviewlens.models.runtime import choose_runtime
from reviewlens.pipeline import Pipeline
from reviewlens.settings import ExplainSettings
from reviewlens.training.evaluate import evaluate
from reviewlens.training.labelled import labelled

RECIPES = {  # The data sets, and the flags of `train` for a model that is not built in.
    "en-reviews": (["amazon"], None),
    "ko-reviews": (["naver_shopping", "nsmc"], None),
    "ko-dnn": (["naver_shopping"], None),
    "imdb": (["imdb"], ["--validation-share", "0.08"]),
    "banking77": (["banking77"], []),
    "goemotions": (["goemotions"], []),
    "banking-encoder": (["banking77"], ["--family", "encoder", "--encoder", MINILM, "--sample", "20"]),
}
FOUR_CLASSES = "card_arrival", "card_delivery_estimate", "lost_or_stolen_card", "compromised_card"
SETTINGS = ExplainSettings(device="cpu", threads=1)


def split(name, data, part):
    """The encoder, which is slow to train on a CPU, gets four classes that are easily confused."""
    return [row for row in rows(data, part) if name != "banking-encoder" or row["label"] in FOUR_CLASSES]


def model_of(name):
    sets, flags = RECIPES[name]
    return (
        name if flags is None else trained(name, {data: split(name, data, "train") for data in sets}, flags)
    )


def variants(name, bundle):
    """The manifests to score, by title: the model as it is, then the other reading that its source allows."""
    manifest = bundle.manifest
    yield name, manifest
    if manifest.family == "polarity":
        yield (
            f"{name}, no relevance rule",
            replace(manifest, thresholds=replace(manifest.thresholds, relevance=None)),
        )
    if name in ("imdb", "banking77"):
        yield f"{name}, spread weights", replace(manifest, config=manifest.config | {"word_weight": "spread"})


def report(name, model, sample):
    """A row that gets no label, for want of words or by its script, is wrong. Sentiment goes by sign."""
    runtime = choose_runtime(SETTINGS)
    bundle = find_bundle(model, runtime)
    for data in RECIPES[name][0]:
        examples = [
            Example(Review(row["id"], row["text"]), row.get("label"), tuple(row.get("labels", ())), None)
            for row in split(name, data, "test")
        ]
        task, casual = bundle.manifest.task, bundle.manifest.family.endswith("tagger")
        usable, left_out = labelled([examples], task, bundle.manifest.languages, casual=casual)
        few = usable.where(np.random.default_rng(0).permutation(len(usable.answers)) < sample)
        for title, manifest in variants(name, bundle):
            running = start_model(Bundle(bundle.folder, manifest), runtime)
            pipeline = Pipeline(running, manifest.languages[0], SETTINGS)
            labels = "| | | "
            if "spread" not in title:
                figures = evaluate(pipeline, usable, left_out, 0, Progress(disable=True))
                answered = [row for row in examples if row.label or task == "multilabel"]
                right = (figures.sign_accuracy or figures.accuracy) * figures.reviews / len(answered)
                labels = f"{right:.1%} | {figures.macro_f1:.3f} | {figures.micro_f1:.3f} | "
            # Shapley values for whole IMDB reviews would take longer than all the rest together.
            for method in running.methods[: 2 if title == name != "imdb" else 1]:
                pipeline = Pipeline(running, manifest.languages[0], replace(SETTINGS, method=method))
                found = evaluate(pipeline, few, {}, sample, Progress(disable=True))
                own, chance = found.faithfulness, found.random_words
                print(
                    f"| {title} | {data} | {labels}{method} | {own.comprehensiveness:.2f} "
                    f"({chance.comprehensiveness:.2f}) | {own.sufficiency:.2f} ({chance.sufficiency:.2f}) |",
                    flush=True,
                )


def keywords(model, count=3000):
    """Opinion keywords of each polarity, by their summed weight over the reviews of that label."""
    reviews = [Review(row["id"], row["text"]) for row in rows("imdb", "test")]
    totals = defaultdict(lambda: defaultdict(list))
    for result in Explainer(replace(SETTINGS, model=(model,))).stream(reviews[:: len(reviews) // count]):
        for keyword in result.keywords:
            if keyword.kind == "opinion" and keyword.label == result.label:
                totals[result.label][keyword.keyword].append(keyword.weight)
    print("\n| IMDB label | top keywords (mean weight, reviews) |\n|---|---|")
    for label, weights in totals.items():
        top = sorted(weights.items(), key=lambda item: -sum(item[1]))[:8]
        print(f"| {label} | {', '.join(f'{word} ({np.mean(w):.2f}, {len(w)})' for word, w in top)} |")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", default=list(RECIPES), help=", ".join(RECIPES))
    parser.add_argument("--sample", type=int, default=200, help="Reviews explained, for faithfulness.")
    arguments = parser.parse_args()
    models = {name: model_of(name) for name in arguments.names}
    print("| model | data | accuracy | macro F1 | micro F1 | method | comprehensiveness | sufficiency |")
    print("|---" * 8 + "|")
    for name, model in models.items():
        report(name, model, arguments.sample)
    if "imdb" in models:
        keywords(models["imdb"])


if __name__ == "__main__":
    main()
