"""Seeded input with all that a real topic has, and a check of the outputs against what it should give."""

import random
import time
from collections import Counter
from dataclasses import dataclass

import orjson

from reviewlens.explainer import Explainer
from reviewlens.messages import Review
from reviewlens.settings import ExplainSettings
from tests.stats.recount import recount

THINGS = ["배송이", "품질이", "가격이", "색상이", "포장이", "사이즈가", "디자인이", "냄새가"]
VERDICTS = ["정말 좋아요", "최악이에요", "별로예요", "마음에 들어요", "너무 실망이에요", "최고예요"]
KOREAN = [f"{thing} {verdict}." for thing in THINGS for verdict in VERDICTS]
ENGLISH = [
    f"The {thing} is {verdict}." for thing in ("battery", "screen") for verdict in ("great", "not good")
]
JUNK = [b"{not json", b'{"text": "no id"}', b"[1, 2]", b"\xff\xfe", b'{"id": 1, "text": 5}']


@dataclass
class Verdict:
    records: int
    lost: int
    doubled: int
    wrong_results: int
    totals: int
    wrong_totals: int
    restated: int

    @property
    def faults(self):
        return self.lost + self.doubled + self.wrong_results + self.wrong_totals


class Traffic:
    """A third of the ids are keyed by id, a third by product, and a third land on any partition."""

    def __init__(self, rig, seed, products=40, models=("ko-dnn",)):
        self._rig, self._products, self._models = rig, products, models
        self._random = random.Random(seed)
        self._partitions = len(rig.partitions(rig.topic))
        self._transactional = rig.new_producer(transactional_id=f"{rig.topic}-shop")
        self._transactional.init_transactions()
        self._clock_ms = int(time.time() * 1000) - 3_600_000
        self._latest = []  # By id, the review as last sent.
        self.sent = []  # (partition, offset, id or None for junk, review or None), in order.

    def send(self, count):
        """Half go in a transaction, after a few that are aborted."""
        self._transactional.begin_transaction()
        for _ in range(5):
            ghost = orjson.dumps(self._review(self._random.randrange(len(self._latest) + 1)))
            self._transactional.send(self._rig.topic, ghost)
        self._transactional.flush()
        self._transactional.abort_transaction()
        self._transactional.begin_transaction()
        self._send(self._transactional, count // 2)
        self._transactional.commit_transaction()
        self._send(self._rig.producer, count - count // 2)

    def _send(self, producer, count):
        pending = []
        for _ in range(count):
            number, review, key, value = self._next()
            partition = self._random.randrange(self._partitions) if key is None else None
            self._clock_ms += 1
            delivery = producer.send(self._rig.topic, value, key, None, partition, self._clock_ms)
            pending.append((delivery, number, review))
        for delivery, number, review in pending:
            landed = delivery.get(120)
            self.sent.append((landed.partition, landed.offset, number, review))

    def _next(self):
        draw, known = self._random.random(), len(self._latest)
        if draw < 0.02:
            return None, None, None, self._random.choice(JUNK)
        if draw < 0.70 or not known:
            number = known
            self._latest.append(self._review(number))
        else:  # Half are of a recent review, so that the two versions race.
            number = self._random.randrange(self._random.choice([0, max(0, known - 30)]), known)
            if draw < 0.78:
                return number, None, str(number).encode(), None
            if draw < 0.92:
                self._latest[number] = self._review(number)
        review = self._latest[number]
        key = [str(number).encode(), str(review["product_id"]).encode(), None][number % 3]
        return number, review, key, orjson.dumps(review)

    def _review(self, number):
        pick = self._random.choice
        product = (number + (number % 3 == 0 and self._random.random() < 0.2)) % self._products
        text = f"{pick(KOREAN)} {pick(KOREAN)}" if self._random.random() < 0.95 else pick([*ENGLISH, "!!!"])
        return {
            "id": pick([number, str(number)]),
            "text": text,
            "product_id": [None, 1, "2"][product] if product < 3 else f"p{product}",
            "timestamp": f"{pick([2009, 2026])}-{pick(['01', '02', '12'])}-28T10:00:00Z",
        }

    def check(self, prefix=None):
        explained = self._explain({review["text"] for *_, review in self.sent if review})
        expected, latest, existing = Counter(), {}, {}
        for partition, offset, number, review in self.sent:
            if review:
                result = explained[review["text"]] | review
                result["source"] = {"topic": self._rig.topic, "partition": partition, "offset": offset}
                expected["result", partition, offset] += 1
                latest[str(number)] = existing.setdefault(number, {})[review["product_id"]] = result
            elif number is None:
                expected["dead", partition, offset] += 1
            else:
                expected["delete", str(number)] += 1
                latest[str(number)], existing[number] = None, {}
        seen, last, restated = self._outputs(prefix)
        wanted = recount(result for products in existing.values() for result in products.values())
        totals = self._rig.totals(prefix)
        return Verdict(
            records=len(self.sent),
            lost=(expected - seen).total(),
            doubled=(seen - expected).total(),
            wrong_results=sum(
                latest.get(id) != orjson.loads(last.get(id) or "null") for id in {*latest, *last}
            ),
            totals=len(wanted),
            wrong_totals=sum(wanted.get(key) != totals.get(key) for key in {*wanted, *totals}),
            restated=restated,
        )

    def _outputs(self, prefix):
        seen, last, restated = Counter(), {}, 0
        for record in self._rig.read("highlights", prefix):
            last[record.key.decode()] = record.value
            if record.headers:
                restated += 1
            elif record.value is None:
                seen["delete", record.key.decode()] += 1
            else:
                source = orjson.loads(record.value)["source"]
                seen["result", source["partition"], source["offset"]] += 1
        for record in self._rig.read("dead-letters", prefix):
            source = orjson.loads(record.value)["source"]
            seen["dead", source["partition"], source["offset"]] += 1
        return seen, last, restated

    def _explain(self, texts):
        explainer = Explainer(ExplainSettings(model=tuple(map(str, self._models)), threads=1))
        results = explainer.stream(Review(0, text) for text in texts)
        return {result.text: orjson.loads(orjson.dumps(result)) for result in results}
