"""What every benchmark shares: data, timing, and the environment of the peers."""

import gzip
import os
import time
from collections.abc import Callable
from itertools import islice
from pathlib import Path

import orjson

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("REVIEWLENS_BENCHMARK_DATA", ROOT.parent / "shared" / "data"))
PEERS = ROOT / ".venv-peers" / "bin" / "python"


def rows(name: str, split: str, count: int | None = None) -> list[dict]:
    with gzip.open(DATA / name / f"{split}.jsonl.gz") as lines:
        return [orjson.loads(line) for line in islice(lines, count)]


def cpu_seconds(work: Callable[[], object]) -> float:
    """CPU time of this process, over all of its threads."""
    start = time.process_time()
    work()
    return time.process_time() - start
