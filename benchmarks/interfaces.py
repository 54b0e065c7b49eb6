"""Each default through the Python API and the file command, and how time grows with length and count.

It takes about three minutes. Arguments choose the cases whose names hold them.
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import orjson

from benchmarks.harness import cpu_seconds, rows
from reviewlens import Explainer, ExplainSettings, Review

# Its data, the usual number of reviews, and its settings.
CASES = {
    "English default, Shapley": ("amazon", 5, {}),
    "English default, LRP": ("amazon", 50, {"method": "lrp"}),
    "Korean default": ("nsmc", 4_000, {"model": "ko-reviews"}),  # Named, since a few rows are in English.
    "ko-dnn": ("nsmc", 4_000, {"model": "ko-dnn"}),
}
METER = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss >> 10)
"""


def through_api(texts, options):
    """CPU microseconds a character, on one thread, with nothing remembered."""
    options = {name: (value,) if name == "model" else value for name, value in options.items()}
    explainer = Explainer(ExplainSettings(device="cpu", threads=1, **options))
    explainer.explain_text(texts[0][:20])
    seconds = cpu_seconds(lambda: sum(1 for _ in explainer.stream(Review(0, text) for text in texts)))
    return seconds, seconds * 1e6 / sum(map(len, texts))


def through_command(texts, options):
    """Seconds on the clock from start to exit, and peak MiB, on every core."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "reviews.jsonl")
        path.write_bytes(
            b"\n".join(orjson.dumps({"id": f"r{i}", "text": text}) for i, text in enumerate(texts))
        )
        flags = [f"--{name}={value}" for name, value in options.items()]
        # Through a small parent, since a child's peak starts from that of the process that forked it.
        command = [sys.executable, "-c", METER, sys.executable, "-m", "reviewlens", "explain", path, *flags]
        start = time.perf_counter()
        peak = int(subprocess.check_output(command))
        return time.perf_counter() - start, peak


if __name__ == "__main__":
    print(
        f"| model and method | API, reviews a CPU second | µs a character: usual, 10 × count, 10 × length "
        f"| `explain`, one review | `explain`, many, on {os.cpu_count()} cores | peak MiB |"
    )
    print("|---|---|---|---|---|---|")
    for name, (data, count, options) in CASES.items():
        if sys.argv[1:] and not any(part in name for part in sys.argv[1:]):
            continue
        texts = [row["text"] for row in rows(data, "test", 10 * count)]
        joined = ["\n".join(texts[start : start + 10]) for start in range(0, len(texts), 10)]
        usual, (seconds, many), long = (through_api(part, options) for part in (texts[:count], texts, joined))
        (one, _), (whole, peak) = through_command([texts[0][:80]], options), through_command(texts, options)
        growth = ", ".join(
            f"{cost:,.3g}" if cost < 100 else f"{cost:,.0f}" for cost in (usual[1], many, long[1])
        )
        print(
            f"| {name} | {len(texts) / seconds:,.1f} | {growth} "
            f"| {one:.1f} s | {len(texts):,} in {whole:.1f} s | {peak:,} |",
            flush=True,
        )
