"""The whole worker on ko-dnn, totals included, beside the same job in Quix Streams and in plain Faust.

Each is warmed up on 200 reviews and then given a backlog. Our clock stops when the last total is committed. A
peer's stops sooner, when it has counted the last review, and its backlog is shorter, so its state is smaller.
The peers wait for their own commits between stages, so the ratio of CPU time is kinder to them.
"""

import argparse
import time

import orjson

from benchmarks import harness
from benchmarks.streaming import (
    PARTITIONS,
    cluster,
    cpu_seconds,
    launch,
    peak_megabytes,
    print_table,
    publish,
    reviews,
    start_worker,
    wait_for_line,
)
from reviewlens.explainer import Explainer
from reviewlens.records import FieldSettings, decode_review
from reviewlens.settings import ExplainSettings
from reviewlens.stream.connection import KafkaSettings
from reviewlens.stream.scan import scanning

WARM = 200


def measure(rig, children, records, finished):
    """Reviews a second, CPU microseconds a review, and peak megabytes a process."""
    publish(rig, records[:WARM])
    finished(WARM)
    started, used = time.monotonic(), cpu_seconds(children)
    publish(rig, records[WARM:])
    finished(len(records))
    count = len(records) - WARM
    rate, cost = count / (time.monotonic() - started), (cpu_seconds(children) - used) / count * 1e6
    return rate, cost, max(map(peak_megabytes, children))


def ours(rig, records, workers):
    children, ready = zip(*(start_worker(rig) for _ in range(workers)), strict=True)
    figures = measure(rig, children, records, lambda _: rig.settle())
    require_counted(rig, len(records))
    return (*figures, ready[0])


def peer(rig, records, name):
    for suffix in ("highlights", "mentions", "keywords"):
        rig.create(f"{rig.topic}.{suffix}", PARTITIONS)
    child = launch(rig, "benchmarks.worker_peers", name, rig.address, rig.topic, rig.folder / "state")
    figures = measure(rig, [child], records, lambda count: wait_for_line(child, f"counted {count}."))
    child.stop(grace_seconds=20)
    require_counted(rig, len(records))
    return (*figures, None)


def require_counted(rig, count):
    """The published totals must hold the reviews. A few have no words, and so no label."""
    topic = f"{rig.topic}.keywords"
    partitions = range(len(rig.partitions(topic)))
    with scanning(KafkaSettings(rig.address), topic, partitions) as scan:
        last = {record.key: record.value for n in partitions for record in scan(n) if b"all" in record.key}
    assert 0.98 * count <= sum(orjson.loads(total)["reviews"] for total in last.values()) <= count


def explainer_alone(records, size):
    explainer = Explainer(ExplainSettings(model=("ko-dnn",), threads=1))
    explainer.warm_up()
    decoded = [decode_review(value, FieldSettings(), None) for _, value in records]
    starts = range(0, len(decoded), size)
    seconds = harness.cpu_seconds(lambda: [len(explainer.explain(decoded[at : at + size])) for at in starts])
    return len(decoded) / seconds, seconds / len(decoded) * 1e6, None, None


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=int, default=60_000)
    parser.add_argument("--peer-reviews", type=int, default=6_000, help="a multiple of 100")
    given = parser.parse_args()
    records = list(reviews(WARM + given.reviews))
    fewer = records[: WARM + given.peer_reviews]
    figures = {}
    with cluster() as new_rig:
        for name, run, *arguments in (
            ("reviewlens, two workers", ours, records, 2),  # It also warms the broker up.
            ("reviewlens", ours, records, 1),
            ("Quix Streams, exactly once", peer, fewer, "quix"),
            ("Faust, at least once", peer, fewer, "faust"),
        ):
            with new_rig() as rig:
                figures[name] = run(rig, *arguments)
    figures["explainer alone, in batches"] = explainer_alone(fewer, 1000)
    figures["explainer alone, one at a time"] = explainer_alone(fewer[:2000], 1)
    our_rate, our_cost, *_ = figures["reviewlens"]
    print_table(
        [
            "",
            "reviews a second",
            "ours over this",
            "CPU µs a review",
            "this over ours",
            "peak MB",
            "ready in (s)",
        ],
        [
            [
                *(name, f"{rate:,.0f}", f"{our_rate / rate:.2f}", f"{cost:,.0f}", f"{cost / our_cost:.2f}"),
                *(f"{peak:.0f}" if peak else "", f"{ready:.1f}" if ready else ""),
            ]
            for name, (rate, cost, peak, ready) in figures.items()
        ],
    )


if __name__ == "__main__":
    main()
