"""Every accuracy and faithfulness figure in docs/models.md, on the test splits.

Run it as `.venv/bin/python -m benchmarks.accuracy`, since it needs the train extra. Bundles that are missing
from --bundles are trained first, by `reviewlens train` on one thread: about seven CPU minutes in all.
`--built-ins` trains the two Korean models into that folder too, and scores those and not the shipped ones.
"""

import argparse
import resource
import subprocess
import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import orjson
from rich.progress import Progress

from benchmarks.harness import ROOT, rows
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

NAVER = "Naver shopping reviews, from github.com/bab2min/corpus (public domain)."
NSMC = "Naver sentiment movie corpus, from github.com/e9t/nsmc (CC0 1.0)."
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
RECIPES = {  # The data sets, and the flags of `train`.
    "ko-dnn": (["naver_shopping"], ["--family", "polarity", "--credit", NAVER]),
    "ko-reviews": (["naver_shopping", "nsmc"], ["--validation-share", "0.03", "--credit", f"{NAVER} {NSMC}"]),
    "imdb": (["imdb"], ["--validation-share", "0.08"]),
    "banking77": (["banking77"], []),
    "goemotions": (["goemotions"], []),
    "banking-encoder": (["banking77"], ["--family", "encoder", "--encoder", ENCODER, "--sample", "20"]),
}
FOUR_CLASSES = "card_arrival", "card_delivery_estimate", "lost_or_stolen_card", "compromised_card"
SETTINGS = ExplainSettings(device="cpu", threads=1)


def split(name, data, part):
    """The encoder, which is slow to train on a CPU, gets four classes that are easily confused."""
    return [row for row in rows(data, part) if name != "banking-encoder" or row["label"] in FOUR_CLASSES]


def trained(name, folder):
    if not folder.exists():
        sets, flags = RECIPES[name]
        folder.parent.mkdir(parents=True, exist_ok=True)
        files = [folder.parent / f"{name}.{data}.jsonl" for data in sets]
        for file, data in zip(files, sets, strict=True):
            file.write_bytes(b"\n".join(map(orjson.dumps, split(name, data, "train"))))
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        command = ["train", *files, "-o", folder, "--threads", "1", "--device", "cpu", *flags]
        subprocess.run([sys.executable, "-m", "reviewlens", *command], check=True, stdout=sys.stderr)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        print(f"{name} took {sum(after[:2]) - sum(before[:2]):.0f} CPU seconds to train.", file=sys.stderr)
    return str(folder)


def variants(name, bundle):
    """The manifests to score, by title: the model as it is, then the other reading that its source allows."""
    manifest = bundle.manifest
    yield name, manifest
    if manifest.family == "polarity":
        yield (
            f"{name}, no relevance rule",
            replace(manifest, thresholds=replace(manifest.thresholds, relevance=None)),
        )
    if name in ("imdb", "ko-reviews", "banking77"):
        yield f"{name}, spread weights", replace(manifest, config=manifest.config | {"word_weight": "spread"})


def report(name, model, sample):
    """A row that gets no label, for want of words or by its script, counts as wrong in the accuracy."""
    runtime = choose_runtime(SETTINGS)
    bundle = find_bundle(model, runtime)
    for data in RECIPES[name][0]:
        examples = [
            Example(Review(row["id"], row["text"]), row.get("label"), tuple(row.get("labels", ())), None)
            for row in split(name, data, "test")
        ]
        usable, left_out = labelled([examples], bundle.manifest.task, bundle.manifest.languages)
        few = usable.where(np.random.default_rng(0).permutation(len(usable.answers)) < sample)
        for title, manifest in variants(name, bundle):
            running = start_model(Bundle(bundle.folder, manifest), runtime)
            pipeline = Pipeline(running, manifest.languages[0], SETTINGS)
            labels = "| | | "
            if "spread" not in title:
                figures = evaluate(pipeline, usable, left_out, 0, Progress(disable=True))
                right = figures.accuracy * figures.reviews / len(examples)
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
    parser.add_argument("--bundles", type=Path, default=ROOT / "build" / "bundles")
    parser.add_argument("--built-ins", action="store_true")
    parser.add_argument("--sample", type=int, default=200, help="Reviews explained, for faithfulness.")
    arguments = parser.parse_args()
    models = {
        name: name
        if name.startswith("ko-") and not arguments.built_ins
        else trained(name, arguments.bundles / name)
        for name in arguments.names
    }
    print("| model | data | accuracy | macro F1 | micro F1 | method | comprehensiveness | sufficiency |")
    print("|---" * 8 + "|")
    for name, model in models.items():
        report(name, model, arguments.sample)
    if "imdb" in models:
        keywords(models["imdb"])


if __name__ == "__main__":
    main()
