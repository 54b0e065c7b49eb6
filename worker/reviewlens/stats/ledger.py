"""The latest version of each review in one partition of the mentions, on disk, and what is left to publish.

The ledger depends only on which mentions it has seen, never on their order. So it can be rebuilt from a
compacted topic, and a stale one catches up by reading on.
"""

import sqlite3
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec
import orjson

from reviewlens.stats.mentions import Mention, identity
from reviewlens.stats.tally import Group, Tally, json_rows, run_on_rows

FORMAT = 1
PRAGMAS = ("journal_mode = WAL", "synchronous = NORMAL", "temp_store = MEMORY", "cache_size = -4096")  # KiB
DELETE = ""  # The slot of an id's delete. Its other slots are its products.

Slots = dict[str, Mention]

TABLES = (
    "CREATE TABLE IF NOT EXISTS progress (format, origin, next_offset)",
    "CREATE TABLE IF NOT EXISTS mentions (id, slot, mention, PRIMARY KEY (id, slot)) WITHOUT ROWID",
    "CREATE TABLE IF NOT EXISTS changed (product, period, PRIMARY KEY (product, period)) WITHOUT ROWID",
    "CREATE TABLE IF NOT EXISTS displaced (id PRIMARY KEY, result_offset) WITHOUT ROWID",
    "CREATE TABLE IF NOT EXISTS beaten (key)",
)
READ = """SELECT '[' || coalesce(group_concat(mention), '') || ']' FROM mentions
    WHERE id IN (SELECT value FROM json_each(?))"""
WRITE = f"INSERT OR REPLACE INTO mentions {json_rows(3)}"
DROP = f"DELETE FROM mentions WHERE (id, slot) IN ({json_rows(2)})"
NOTE_CHANGED = f"INSERT OR IGNORE INTO changed {json_rows(2)}"
NOTE_BEATEN = "INSERT INTO beaten SELECT value FROM json_each(?)"
NOTE_DISPLACED = f"""INSERT INTO displaced {json_rows(2)}
    ON CONFLICT DO UPDATE SET result_offset = max(result_offset, excluded.result_offset)"""

decode_mentions = msgspec.json.Decoder(list[Mention]).decode
encode = msgspec.json.Encoder().encode


class Ledger:
    """One thread at a time. Nothing reaches the disk for good until `checkpoint`."""

    def __init__(self, path: Path, origin: str, published_offset: int) -> None:
        """The store starts afresh if it is damaged, of another log, or ahead of what is published."""
        self._path = path
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)  # It may be wiped under a running worker.
        try:
            saved = self._open()
        except sqlite3.DatabaseError:
            saved = None
        if not saved or saved[:2] != (FORMAT, origin) or saved[2] > published_offset:
            self.discard()
            self._open()
            saved = (FORMAT, origin, 0)
            self._database.execute("INSERT INTO progress VALUES (?, ?, ?)", saved)
        self.next_offset: int = saved[2]

    def apply(self, mentions: Sequence[Mention]) -> None:
        """Put each winner in, take out what it beats, and note what that leaves to publish."""
        before = self._read({mention.id for mention in mentions})
        after: dict[str, Slots] = {}
        beaten: list[Mention] = []
        displaced = []
        for mention in mentions:
            if mention.id not in after:
                after[mention.id] = dict(before.get(mention.id, ()))
            if slots := after[mention.id]:
                older, newer = sorted((_newest(slots), mention), key=lambda m: m.version)
                if older.version < newer.version and older.result_offset > newer.result_offset:
                    displaced.append((identity(mention.id), older.result_offset))
            beaten += _place(mention, slots)
        self._write(before, after)
        run_on_rows(self._database, NOTE_BEATEN, [mention.key().decode() for mention in beaten])
        run_on_rows(self._database, NOTE_DISPLACED, displaced)

    def take_changed(self, most: int) -> list[Group]:
        """Totals that have changed."""
        return [(product, window) for product, window in self._take("changed", "product, period", most)]

    def take_displaced(self, most: int) -> list[Mention]:
        """Winners whose result has an older version's after it on the results topic."""
        while rows := self._take("displaced", "id, result_offset", most):
            offsets = {orjson.loads(id): offset for id, offset in rows}
            winners = map(_newest, self._read(set(offsets)).values())
            if displaced := [winner for winner in winners if winner.result_offset < offsets[winner.id]]:
                return displaced
        return []

    def take_beaten(self, most: int) -> list[bytes]:
        """Keys of mentions that no longer count, and may leave the topic."""
        return [key.encode() for _, key in self._take("beaten", "rowid, key", most)]

    def checkpoint(self, next_offset: int) -> None:
        """Everything before this offset is applied and published."""
        for table in ("changed", "displaced", "beaten"):
            self._database.execute(f"DELETE FROM {table}")
        self._database.execute("UPDATE progress SET next_offset = ?", (next_offset,))
        self._database.commit()
        self.next_offset = next_offset

    def close(self) -> None:
        """Forget all since the last checkpoint."""
        self._database.close()

    def discard(self) -> None:
        self.close()
        for suffix in ("-wal", "-shm", ""):
            Path(f"{self._path}{suffix}").unlink(missing_ok=True)

    def _open(self) -> Any:
        self._database = sqlite3.connect(self._path, check_same_thread=False)
        for pragma in PRAGMAS:
            self._database.execute(f"PRAGMA {pragma}")
        for table in TABLES:
            self._database.execute(table)
        self.tally = Tally(self._database)
        return self._database.execute("SELECT * FROM progress").fetchone()

    def _read(self, ids: set[str]) -> dict[str, Slots]:
        (found,) = self._database.execute(READ, (encode([identity(id) for id in ids]).decode(),)).fetchone()
        known: dict[str, Slots] = defaultdict(dict)
        for mention in decode_mentions(found):
            known[mention.id][_slot(mention)] = mention
        return known

    def _write(self, before: dict[str, Slots], after: dict[str, Slots]) -> None:
        written, dropped, added, removed = [], [], [], []
        for id, slots in after.items():
            old = before.get(id, {})
            for slot, mention in slots.items():
                was = old.get(slot)
                if mention is not was:
                    written.append((identity(id), slot, encode(mention).decode()))
                    if mention.review and not (was and was.review == mention.review):
                        added.append(mention.review)
            for slot, was in old.items():
                now = slots.get(slot)
                if not now:
                    dropped.append((identity(id), slot))
                if was.review and not (now and now.review == was.review):
                    removed.append(was.review)
        run_on_rows(self._database, WRITE, written)
        run_on_rows(self._database, DROP, dropped)
        run_on_rows(self._database, NOTE_CHANGED, list(self.tally.remove(removed) | self.tally.add(added)))

    def _take(self, table: str, columns: str, most: int) -> list[Any]:
        first = f"SELECT {columns} FROM {table} LIMIT {most}"
        (found,) = self._database.execute(
            f"SELECT json_group_array(json_array({columns})) FROM ({first})"
        ).fetchone()
        self._database.execute(f"DELETE FROM {table} WHERE ({columns}) IN ({first})")
        rows: list[Any] = orjson.loads(found)
        return rows


def _slot(mention: Mention) -> str:
    return identity(mention.review.product_id) if mention.review else DELETE


def _newest(slots: Slots) -> Mention:
    return max(slots.values(), key=lambda mention: mention.version)


def _place(mention: Mention, slots: Slots) -> list[Mention]:
    """Put a mention among those of its id, and return the losers. A replay of a version replaces it."""
    slot = _slot(mention)
    if not slots:
        slots[slot] = mention
        return []
    if any(rival.version > mention.version for rival in (slots.get(slot), slots.get(DELETE)) if rival):
        return [mention]
    losers = []
    for other, rival in list(slots.items()):
        if rival.version == mention.version:
            del slots[other]
        elif rival.version < mention.version and slot in (other, DELETE):
            losers.append(slots.pop(other))
    slots[slot] = mention
    return losers
