"""Memory under a backlog of a million reviews, as the ledger grows to hold them, and the time to rebuild it.

It takes about five minutes. The rebuild is timed from starting a worker with no state to its being ready.
"""

import argparse
import shutil
import time
from itertools import islice

import psutil

from benchmarks.streaming import cluster, peak_megabytes, print_table, publish, reviews, start_worker
from tests.stream.rig import wait_until


def line(name, worker, state, seconds):
    resident = psutil.Process(worker.process.pid).memory_info().rss / 2**20
    disk = sum(file.stat().st_size for file in state.rglob("*.sqlite*")) / 2**20
    return [name, f"{resident:.0f}", f"{peak_megabytes(worker):.0f}", f"{disk:,.0f}", f"{seconds:.1f}"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reviews", type=int, default=1_000_000)
    total = parser.parse_args().reviews
    lines = []
    with cluster() as new_rig, new_rig() as rig:
        records, state = reviews(total), rig.folder / "state"
        while part := list(islice(records, 100_000)):
            publish(rig, part)
        started = time.monotonic()
        worker, _ = start_worker(rig)
        for mark in (total // 10, total // 4, total // 2, 3 * total // 4, total):
            wait_until(lambda mark=mark: sum(rig.committed("explain").values()) >= mark, "it gets on", 1800)
            lines.append(line(f"{mark:,} reviews in", worker, state, time.monotonic() - started))
        rig.settle(seconds=1800)
        lines.append(line("all totals published", worker, state, time.monotonic() - started))
        for name in ("restart with its state", "rebuild from Kafka"):
            worker.stop(grace_seconds=30)
            if name.startswith("rebuild"):
                shutil.rmtree(state)
            worker, seconds = start_worker(rig)
            lines.append(line(name, worker, state, seconds))
    print_table(["", "resident MB", "peak MB", "state on disk (MB)", "seconds"], lines)


if __name__ == "__main__":
    main()
