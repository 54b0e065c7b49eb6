"""The GPU path: fp16 against fp32, speed, device use, and memory over many mixed batches.

It needs no network and no data, only `reviewlens[cuda]`: the weights are random, in the shape of BERT-base.
`--rehearse` runs the same padded fp16 graph on the CPU, with a small model and a few batches.
"""

import argparse
import random
import resource
import subprocess
import tempfile
import threading
import time
from dataclasses import replace
from pathlib import Path

import numpy as np

from reviewlens import ExplainSettings, ReviewlensError
from reviewlens.models.load import load_model
from reviewlens.models.runtime import CPU, choose_runtime
from reviewlens.pipeline import Pipeline
from reviewlens.text import segment
from tests.tiny import WORDS, tiny_transformer

BERT_BASE = {
    "hidden_size": 768,
    "intermediate_size": 3072,
    "num_hidden_layers": 12,
    "num_attention_heads": 12,
}
TOLERANCE = 0.05  # Logits, rms.


def documents(chance, count):
    """Reviews of 1 to 12 sentences of 3 to 30 words: about as long as Amazon's."""
    words = WORDS.split()

    def sentence():
        return " ".join(chance.choices(words, k=round(chance.triangular(3, 30, 10)))).capitalize() + "."

    return [segment(" ".join(sentence() for _ in range(chance.randint(1, 12))), "en") for _ in range(count)]


class Device(threading.Thread):
    """Samples the first GPU's use in per cent, and its memory in MiB."""

    def __init__(self):
        super().__init__(daemon=True)
        self.samples = []

    def run(self):
        query = [
            "nvidia-smi",
            "--id=0",
            "--query-gpu=utilization.gpu,memory.used",
            "--format=csv,noheader,nounits",
        ]
        while True:
            self.samples.append(list(map(float, subprocess.check_output(query, text=True).split(","))))
            time.sleep(0.5)

    def since_last_asked(self):
        samples, self.samples = self.samples, []
        return f"{np.mean(samples, axis=0)[0]:.0f}% | {np.max(samples, axis=0)[1]:,.0f}" if samples else " | "


def main(folder, batches, rehearse):
    settings = ExplainSettings(device="cpu" if rehearse else "cuda", precision="fp16", cache_dir=folder)
    runtime = replace(choose_runtime(settings), pads=True)
    name, chance = (
        str(tiny_transformer(folder / "random", **({} if rehearse else BERT_BASE))),
        random.Random(0),
    )
    half = Pipeline(load_model(name, runtime), "en", settings)
    full = Pipeline(
        load_model(name, replace(runtime, provider=CPU, precision="fp32", pads=False)), "en", settings
    )
    sample = documents(chance, 32)
    expected = full.logits(sample)
    rms = np.sqrt(np.mean((half.logits(sample) - expected) ** 2))
    print(f"fp16 on {half.model.provider} is within {rms:.4f} rms of fp32 on the CPU\n")
    traced = [
        Pipeline(p.model, "en", replace(settings, method="lrp")).explain(sample[:4]).attribution.values
        for p in (half, full)
    ]
    print(f"LRP differs by at most {np.abs(traced[0] - traced[1]).max():.4f}\n")

    device = Device()
    if not rehearse:
        device.start()
    print("| batches | reviews a second | device use | device MiB | host peak MiB |\n|---|---|---|---|---|")
    for tenth in range(1, 11):
        sizes = chance.choices([1, 2, 4, 16, 64], [50, 25, 15, 9, 1], k=batches // 10)
        work = [documents(chance, size) for size in sizes]
        start = time.perf_counter()
        for batch in work:
            half.explain(batch)
        speed, host = (
            sum(sizes) / (time.perf_counter() - start),
            resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
        )
        print(
            f"| {batches * tenth // 10:,} | {speed:.1f} | {device.since_last_asked()} | {host >> 10:,} |",
            flush=True,
        )
    if not rms <= TOLERANCE:
        raise SystemExit(f"fp16 differs from fp32 by more than {TOLERANCE}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--batches", type=int)
    parser.add_argument("--rehearse", action="store_true")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        try:
            main(Path(scratch), given.batches or (10 if given.rehearse else 10_000), given.rehearse)
        except ReviewlensError as error:
            raise SystemExit(error) from error
