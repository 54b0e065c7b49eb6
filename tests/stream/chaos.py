"""Two or three workers, a stream of traffic, and one fault after another."""

import random
import shutil
import signal

from kafka.admin import ConfigResource

from tests.kafka import private_broker
from tests.stream.rig import Rig, wait_until
from tests.stream.traffic import Traffic
from tests.tiny import tiny_transformer

BROKER = {"group.min.session.timeout.ms": 1000, "log.cleaner.backoff.ms": 200}
EAGER_COMPACTION = {"segment.ms": "200", "min.cleanable.dirty.ratio": "0", "delete.retention.ms": "200"}
FAULTS = [
    *(
        f"kill explain.{step}"
        for step in ("fetched", "processed", "half-sent", "sent", "committing", "committed")
    ),
    *(f"kill stats.{step}" for step in ("processed", "sent", "committing", "committed")),
    "kill_while_claiming explain.fenced",
    "pause explain.beginning",
    "pause explain.committing",
    "pause stats.beginning",
    "scale_up_and_down",
    "restart_broker",
    "compact_and_wipe_state",
    "break_model",
]


class Chaos:
    def __init__(self, broker, rig, seed, wave, models):
        self.broker, self.rig, self.wave, self.models = broker, rig, wave, models
        self.random = random.Random(seed)
        self.traffic = Traffic(rig, seed, models=models)
        self.workers = {}
        self.start("a")
        self.start("b")

    def start(self, name):
        flags = ("--session-timeout-seconds", 3, "--output-partitions", 3, "--batch-seconds", 0.05)
        self.workers[name] = self.rig.start(*flags, name=name, models=self.models)
        return self.workers[name]

    def victim(self):
        for worker in self.workers.values():
            worker.wait_ready()
        name = self.random.choice(sorted(self.workers))
        return name, self.workers[name]

    def strike(self, worker, step, action):
        worker.order(step, action)
        self.traffic.send(self.wave)
        wait_until(lambda: not worker.orders.exists() or self.traffic.send(20), f"a worker is at {step}")

    def kill(self, step):
        name, worker = self.victim()
        self.strike(worker, step, "kill")
        assert worker.wait() == -signal.SIGKILL
        self.start(name)

    def kill_while_claiming(self, step):
        name, worker = self.victim()
        worker.stop()
        self.strike(self.start(name), step, "kill")
        self.workers[name].wait()
        self.start(name)

    def pause(self, step):
        """It wakes in the middle of a commit, after the other worker has done the same work and more."""
        _, worker = self.victim()
        self.strike(worker, step, "pause")
        self.traffic.send(100)
        stages = ["explain", step.partition(".")[0]]
        wait_until(lambda: all(map(self.rig.caught_up, stages)), "the other worker has taken over")
        worker.process.send_signal(signal.SIGCONT)

    def scale_up_and_down(self):
        self.start(min({"a", "b", "c"} - set(self.workers)))
        self.traffic.send(self.wave // 2)
        name, worker = self.victim()
        self.traffic.send(self.wave // 2)
        worker.stop()
        del self.workers[name]

    def restart_broker(self):
        _, worker = self.victim()
        self.strike(worker, "explain.sent", "pause")
        self.broker.kill()
        worker.process.send_signal(signal.SIGCONT)
        self.broker.start()

    def compact_and_wipe_state(self):
        """From here on the mentions are compacted all the time, and their tombstones soon go too."""
        name, worker = self.victim()
        self.traffic.send(self.wave)
        self.rig.settle()
        before = self.mention_offsets()
        self.rig.admin.alter_configs(
            [ConfigResource("topic", f"{self.rig.topic}.mentions", EAGER_COMPACTION)]
        )

        def compacted():
            self.traffic.send(50)
            return before - self.mention_offsets()

        wait_until(compacted, "Kafka has compacted the mentions")
        worker.kill()
        shutil.rmtree(worker.state)
        self.start(name)

    def mention_offsets(self):
        """With read_committed, kafka-python raises on a marker's batch that compaction has emptied."""
        return {record.offset for record in self.rig.read("mentions", only=0, isolation="read_uncommitted")}

    def break_model(self):
        """It fails once, which is ridden out, and then for good, which ends the process."""
        name, worker = self.victim()
        self.strike(worker, "explain.processed", "raise")
        worker.order("explain.fetched", "break")
        wait_until(lambda: worker.process.poll() is not None or self.traffic.send(20), "the worker exits")
        assert worker.wait() == 1
        worker.orders.unlink()
        self.start(name)


def run_chaos(folder, records, faults, seed, report=lambda fault: None):
    """`faults` are entries of FAULTS. They come in a seeded order, with the records spread among them."""
    models = ("ko-dnn", f"en={tiny_transformer(folder / 'model')}")
    with private_broker(folder / "kafka", BROKER) as broker, Rig(broker.address, folder, 4) as rig:
        chaos = Chaos(broker, rig, seed, -(-records // len(faults)), models)
        for fault in chaos.random.sample(faults, len(faults)):
            report(fault)
            method, *arguments = fault.split()
            getattr(chaos, method)(*arguments)
        chaos.traffic.send(max(100, records - len(chaos.traffic.sent)))
        chaos.victim()
        rig.settle()
        for worker in chaos.workers.values():
            worker.stop()
        return chaos.traffic.check()
