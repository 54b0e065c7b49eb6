"""The parts that need no broker."""

import asyncio
import random
import threading
import time
from types import SimpleNamespace

import orjson
import pytest
from jsonschema import Draft202012Validator, ValidationError
from kafka.partitioner import murmur2

from reviewlens.errors import ModelError, ReviewlensError, SettingsError
from reviewlens.messages import Review
from reviewlens.stream import attempts
from reviewlens.stream.backfill_range import BackfillSettings
from reviewlens.stream.dead_letters import DeadLetterLimit
from reviewlens.stream.health import Health
from reviewlens.stream.merge import Merge
from reviewlens.stream.offload import Offload
from reviewlens.stream.schemas import schemas
from reviewlens.stream.state_folder import state_folder
from reviewlens.stream.topics import TopicSettings, partitions_of
from tests.data import ROOT
from tests.stream.schemas import validate


def test_keys_land_where_the_reference_hash_puts_them():
    rng = random.Random(0)
    keys = [b"", b"\0", b"a\0\0\0", *(rng.randbytes(rng.randrange(40)) for _ in range(2000))]
    for count in (1, 6, 97):
        assert partitions_of(keys, count) == [(murmur2(key) & 0x7FFFFFFF) % count for key in keys]
    assert partitions_of([], 6) == []


def test_schema_files_match_the_wire_types():
    def without_prose(node):
        if isinstance(node, dict):
            return {key: without_prose(value) for key, value in node.items() if key != "description"}
        return node

    saved = {path.name: orjson.loads(path.read_bytes()) for path in (ROOT / "schemas").glob("*.json")}
    assert without_prose(saved) == without_prose(schemas()), "Run python -m reviewlens.stream.schemas schemas"
    for schema in saved.values():
        Draft202012Validator.check_schema(schema)
    validate("review", [{"id": 1, "text": "", "timestamp": 1772359200, "stars": 5}])
    with pytest.raises(ValidationError):
        validate("review", [{"text": "no id"}])


@pytest.mark.parametrize(
    ("make", "complaint"),
    [
        (lambda: TopicSettings("a b"), "cannot name a topic"),
        (lambda: TopicSettings("x.mentions", "x"), "both the input and an output"),
        (lambda: BackfillSettings(since="last week"), "is not a time"),
        (lambda: BackfillSettings(since="2026-02-01", until="2026-01-01"), "must be before"),
        (lambda: BackfillSettings(from_offset=("1:-4",)), "neither OFFSET nor"),
        (lambda: BackfillSettings(to_offset=("4",), keep_going=True), "has no end"),
    ],
)
def test_bad_settings_are_refused_with_the_cause(make, complaint):
    with pytest.raises(SettingsError, match=complaint):
        make()


def test_workers_that_share_a_state_dir_get_folders_of_their_own(tmp_path):
    with state_folder(tmp_path, "reviews") as first, state_folder(tmp_path, "reviews") as second:
        assert first != second
    with state_folder(tmp_path, "reviews") as again:
        assert again == first


@pytest.mark.parametrize(
    ("share", "pattern", "stops_at"),
    [
        (0.5, "x" * 10 + "." * 10, None),
        (0.5, "x.." * 5000, None),
        (0.5, "x" * 500, 100),
        (0.5, "." * 9999 + "x" * 500, 10099),
        (0.5, "xxx." * 500, 198),
        (1, "x" * 500, None),
    ],
)
def test_dead_letter_limit_stops_a_run_of_junk_but_not_a_few(share, pattern, stops_at):
    limit = DeadLetterLimit(share, {0: 0})
    refused = (
        n for n, mark in enumerate(pattern) if (limit.relieve(0) if mark == "." else not limit.admit(0))
    )
    assert next(refused, None) == stops_at


class Feed:
    """Stands in for a Reader. A record is (timestamp, value)."""

    def __init__(self, *partitions):
        self.partitions, self.positions, self.flowing = partitions, [0] * len(partitions), set()

    def behind(self, number):
        return self.positions[number] < len(self.partitions[number])

    async def fetch(self, wait_seconds, held):
        fetched = {}
        for number in self.flowing:
            fetched[number] = [
                SimpleNamespace(
                    offset=n, timestamp=at, value=value, serialized_key_size=0, serialized_value_size=0
                )
                for n, (at, value) in enumerate(self.partitions[number])
            ][self.positions[number] :]
            self.positions[number] = len(self.partitions[number])
        return fetched


def test_merge_orders_by_time_between_partitions_and_by_offset_within_one():
    far_future = time.time() * 2000
    feed = Feed(
        [(1, "a"), (5, None), (2, "after the delete")], [(far_future, "wrong clock"), (3, "b"), (5, "tie")]
    )
    merge = Merge(feed, {0: 0, 1: 0})
    feed.flowing = {0}
    asyncio.run(merge.fill(0))
    assert list(merge.take()) == []
    feed.flowing = {1}
    asyncio.run(merge.fill(0))
    assert [entry.record.value for entry in merge.take()] == [
        "wrong clock",
        "a",
        "b",
        "tie",
        None,
        "after the delete",
    ]
    assert merge.offsets() == {0: 3, 1: 3}


class Flaky:
    def __init__(self, error, always=False):
        self.error, self.always = error, always

    def explain(self, reviews, sources):
        if self.always or any(review.text == "odd" for review in reviews):
            raise self.error
        return [review.id for review in reviews]

    def warm_up(self):
        self.explain([], [])


def test_only_a_review_that_breaks_our_code_alone_is_blamed(monkeypatch):
    monkeypatch.setattr(attempts, "BACKOFF_SECONDS", (0,))
    reviews, bug = [Review(n, "odd" if n == 3 else "") for n in range(5)], IndexError()
    assert attempts.explain_all(Flaky(bug), reviews, reviews) == [0, 1, 2, bug, 4]
    for faulty in (Flaky(bug, always=True), Flaky(RuntimeError()), Flaky(MemoryError())):
        with pytest.raises(ModelError):
            attempts.explain_all(faulty, reviews, reviews)


def test_work_that_never_ends_is_given_up():
    release = threading.Event()
    with pytest.raises(ReviewlensError, match="stuck"):
        asyncio.run(Offload("explain", Health(60), give_up_seconds=0.1).run(release.wait))
    release.set()
