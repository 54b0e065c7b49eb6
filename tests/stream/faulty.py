"""Runs a `reviewlens` command that fails on order: `python -m tests.stream.faulty ORDERS COMMAND...`.

The file ORDERS holds "STEP ACTION". With MUTATION set, a safeguard is taken out, to test the test.
"""

import inspect
import os
import signal
import sys
import time
from contextlib import suppress
from pathlib import Path

from aiokafka import AIOKafkaProducer

from reviewlens.cli import main
from reviewlens.explainer import Explainer
from reviewlens.stats.ledger import Ledger
from reviewlens.stream import writer
from reviewlens.stream.group import Group

POISON, SLOW, ENDLESS = "[poison]", "[slow]", "[endless]"


def reach(step):
    with suppress(FileNotFoundError):
        wanted, action = ORDERS.read_text().split()
        if wanted == step:
            if action != "break":
                ORDERS.unlink()
            if action in ("raise", "break"):
                raise RuntimeError("The device is on fire.")
            os.kill(os.getpid(), {"kill": signal.SIGKILL, "pause": signal.SIGSTOP}[action])


def watch(owner, method, before=None, after=None, *, stage):
    inner = getattr(owner, method)

    async def watched_async(*arguments):
        reach(f"{stage(*arguments)}{before}")
        outcome = await inner(*arguments)
        reach(f"{stage(*arguments)}{after}")
        return outcome

    def watched(*arguments):
        reach(f"{stage(*arguments)}{before}")
        outcome = inner(*arguments)
        reach(f"{stage(*arguments)}{after}")
        return outcome

    setattr(owner, method, watched_async if inspect.iscoroutinefunction(inner) else watched)


def obey_marks(explain):
    def marked(self, reviews, sources=None):
        if not sources:  # It is warming up, or has no reviews.
            return explain(self, reviews)
        reach("explain.fetched")
        for review in reviews:
            if POISON in review.text:
                raise IndexError(review.text)
            if SLOW in review.text or ENDLESS in review.text:
                time.sleep(0.3 if SLOW in review.text else 3600)
        results = explain(self, reviews, sources)
        reach("explain.processed")
        return results

    return marked


def note_load(commit):
    """A fault in a transaction that only moves offsets would prove nothing, so orders wait for a real one."""

    async def noted(self, batch):
        self._producer.stage = f"{self._stage}." if batch.results or any(batch.keyed.values()) else "idle."
        await commit(self, batch)

    return noted


class PlainProducer(AIOKafkaProducer):
    """Writes are visible at once, and only the offsets wait for the commit."""

    def __init__(self, transactional_id, transaction_timeout_ms, **options):
        super().__init__(transactional_id=transactional_id, **options)
        self._plain = AIOKafkaProducer(enable_idempotence=True, **options)
        self.create_batch, self.send_batch = self._plain.create_batch, self._plain.send_batch

    async def start(self):
        await super().start()
        await self._plain.start()


async def no_fence(self, transactional_id):
    pass


if __name__ == "__main__":
    ORDERS = Path(sys.argv.pop(1))
    if os.environ.get("MUTATION") == "fencing":
        Group._fence = no_fence
    if os.environ.get("MUTATION") == "transaction":
        writer.AIOKafkaProducer = PlainProducer

    def of_producer(producer, *_):
        return producer.stage

    estimate = Explainer.cost_seconds
    Explainer.cost_seconds = lambda self, review: 0.3 if SLOW in review.text else estimate(self, review)
    Explainer.explain = obey_marks(Explainer.explain)
    writer.Writer._commit = note_load(writer.Writer._commit)
    watch(Ledger, "apply", after="processed", stage=lambda _, mentions: "stats." if mentions else "idle.")
    watch(Group, "_fence", after="fenced", stage=lambda group, _: group.name.split(".")[-1] + ".")
    watch(writer.Writer, "_send_results", after="half-sent", stage=lambda self, _: self._producer.stage)
    watch(AIOKafkaProducer, "begin_transaction", "beginning", stage=of_producer)
    watch(AIOKafkaProducer, "send_offsets_to_transaction", "sent", stage=of_producer)
    watch(AIOKafkaProducer, "commit_transaction", "committing", "committed", stage=of_producer)
    main()
