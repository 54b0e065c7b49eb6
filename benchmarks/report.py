"""A report of 100,000 results: the time and memory to build it, its size, and the time to open it.

The results are the built-in Korean model's, for real NSMC reviews with their own films and dates.
"""

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import orjson

from benchmarks.harness import rows
from tests.report.chromium import CHROMIUM, chromium

PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"
STEP = """(changes) => new Promise((done) => {
  const start = performance.now();
  const painted = () => requestAnimationFrame(() => setTimeout(() => done(performance.now() - start)));
  addEventListener("hashchange", painted, { once: true });
  go(changes);
})"""


def reviewlens(*arguments, **streams):
    """The command's wall seconds and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, "-m", "reviewlens", *map(str, arguments)], **streams)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"reviewlens {arguments[0]} failed")
    return time.perf_counter() - start, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def explain(reviews, path):
    lines = path.with_name("reviews.jsonl")
    lines.write_bytes(b"".join(orjson.dumps(review | {"language": "ko"}) + b"\n" for review in reviews))
    with path.open("wb") as results:
        reviewlens("explain", lines, "--device", "cpu", stdout=results)


def browse(path):
    """Median seconds, until painted, to open the file, to change product and to open a review."""
    opening, product, review = [], [], []
    with chromium() as browser:
        for _ in range(3):
            page = browser.new_page(offline=True)
            page.goto(path.as_uri())
            opening.append(page.evaluate(PAINTED))
            product.append(page.evaluate(STEP, page.evaluate("({ product: report.overviews[1].product })")))
            review.append(page.evaluate(STEP, page.evaluate("({ review: report.reviews[0].id })")))
            page.close()
    return [statistics.median(times) / 1000 for times in (opening, product, review)]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--results", type=int, default=100_000)
    count = parser.parse_args().results
    if not CHROMIUM:
        sys.exit("Chromium is not on PATH.")
    reviews = rows("nsmc", "train", count)
    print("| results | products | build | peak memory | size | open | change product | open a review |")
    print("|---|---|---|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        results, part, report = (Path(folder) / name for name in ("all.jsonl", "part.jsonl", "report.html"))
        explain(reviews, results)
        for size in (count // 10, count):
            with results.open("rb") as lines, part.open("wb") as out:
                out.writelines(line for _, line in zip(range(size), lines, strict=False))
            seconds, megabytes = reviewlens("report", part, "-o", report)
            products = len({review["product_id"] for review in reviews[:size]})
            times = " | ".join(f"{each:.2f} s" for each in browse(report))
            print(
                f"| {size:,} | {products:,} | {seconds:.1f} s | {megabytes:.0f} MB "
                f"| {report.stat().st_size / 1e6:.1f} MB | {times} |"
            )


if __name__ == "__main__":
    main()
