"""The Korean default, beside bare MeCab parsing of the same reviews, in CPU time on one thread.

The command's time is that of its whole process: starting, reading the file twice, and printing. The API's
starts once the model is loaded. Each reads every review once, so all caches start cold.
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import orjson
from mecab_ko import Tagger

from benchmarks.harness import cpu_seconds, rows
from reviewlens import Explainer, ExplainSettings, Review

SETS = {
    "shopping": [
        ("naver_shopping", "test"),
        ("naver_shopping", "train"),
        ("naver_shopping_more", "unlabelled"),
    ],
    "films": [("nsmc", "test")],
}


def through_command(texts):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "reviews.jsonl")
        path.write_bytes(
            b"\n".join(orjson.dumps({"id": f"r{n}", "text": text}) for n, text in enumerate(texts))
        )
        command = [sys.executable, "-m", "reviewlens", "explain", path, "--model=ko-reviews", "--threads=1"]
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
        return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - sum(before[:2])


def through_api(texts):
    explainer = Explainer(ExplainSettings(model=("ko-reviews",), device="cpu", threads=1))
    explainer.warm_up()
    return cpu_seconds(lambda: sum(1 for _ in explainer.stream(Review(0, text) for text in texts)))


def bare_mecab(texts):
    tagger = Tagger()
    for text in texts:  # Pages the dictionary in.
        tagger.parse(text)
    return cpu_seconds(lambda: [tagger.parse(text) for text in texts])


if __name__ == "__main__":
    print("| reviews a CPU second | MeCab alone | `explain FILE` | the Python API |\n|---|---|---|---|")
    for name, parts in SETS.items():
        texts = [row["text"] for part in parts for row in rows(*part)]
        bare, *ours = (measure(texts) for measure in (bare_mecab, through_command, through_api))
        shares = " | ".join(f"{len(texts) / seconds:,.0f} ({bare / seconds:.0%})" for seconds in ours)
        print(f"| {len(texts):,} {name} | {len(texts) / bare:,.0f} | {shares} |", flush=True)
