"""Running the commands, and made-up reviews that any model can learn."""

import random

import orjson
from click.testing import CliRunner

from reviewlens.cli import main

THINGS = ["screen", "battery", "lid", "cable", "strap", "case", "handle", "lamp"]
OPINIONS = {"positive": ["great", "lovely", "sturdy"], "negative": ["awful", "flimsy", "broken"]}
PLACES = ["at home", "at work", "in the car", "so far", "this week", "for us", "as it came", "after a month"]


def run(*arguments, fails=False):
    result = CliRunner().invoke(
        main, [*map(str, arguments), "--threads", "1", "--device", "cpu"], catch_exceptions=False
    )
    assert bool(result.exit_code) == fails, result.output
    return result


def lines(*arguments):
    return [orjson.loads(line) for line in run(*arguments).stdout.splitlines()]


def write(path, rows):
    path.write_bytes(b"\n".join(map(orjson.dumps, rows)))
    return path


def opinions(count, seed=0, positive_share=0.5):
    pick = random.Random(seed).choice
    labels = ["positive" if index < count * positive_share else "negative" for index in range(count)]
    return [
        {"text": f"The {pick(THINGS)} is {pick(OPINIONS[label])} {pick(PLACES)}.", "label": label}
        for label in labels
    ]
