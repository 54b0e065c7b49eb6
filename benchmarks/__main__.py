"""Runs the named benchmarks, or all that measure speed, one after another and each in a new process."""

import subprocess
import sys

SPEED = (
    "shapley",
    "transformer",
    "english",
    "cnn",
    "korean",
    "splitter",
    "interfaces",
    "worker",
    "latency",
    "ledger",
    "report",
)

for name in sys.argv[1:] or SPEED:
    print(f"\n## {name}\n", flush=True)
    subprocess.run([sys.executable, "-m", f"benchmarks.{name}"], check=True)
