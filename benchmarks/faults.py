"""The long fault run, on a Kafka of its own. It checks rather than times, and takes several minutes.

With --without, a safeguard is taken out of the workers, and the run must then fail.
"""

import argparse
import os
import tempfile
from itertools import cycle, islice
from pathlib import Path

from tests.stream.chaos import FAULTS, run_chaos


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=200_000)
    parser.add_argument("--faults", type=int, default=2 * len(FAULTS))
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--without", choices=["fencing", "transaction"])
    parser.add_argument("--only", default="", help="only the faults with this in their name, such as pause")
    parser.add_argument("--keep", type=Path, help="an empty folder in which to leave the logs")
    given = parser.parse_args()
    os.environ["MUTATION"] = given.without or ""
    faults = list(islice(cycle(fault for fault in FAULTS if given.only in fault), given.faults))
    with tempfile.TemporaryDirectory() as folder:
        verdict = run_chaos(
            given.keep or Path(folder),
            given.records,
            faults,
            given.seed,
            lambda fault: print(fault, flush=True),
        )
    columns = {"faults": len(faults), **vars(verdict)}
    for row in (columns, ["---:"] * len(columns), [f"{value:,}" for value in columns.values()]):
        print("|", " | ".join(cell.replace("_", " ") for cell in row), "|")
    raise SystemExit(1 if verdict.faults else 0)


if __name__ == "__main__":
    main()
