"""Start Kafka and a worker, stream reviews through them, show what comes out, and stop."""

from collections.abc import Iterable
from contextlib import ExitStack, closing
from pathlib import Path
from tempfile import TemporaryDirectory

from rich.console import Console

from reviewlens.broker.node import Broker
from reviewlens.demo.local_worker import LocalWorker
from reviewlens.demo.table import keyword_table
from reviewlens.messages import Result, Review
from reviewlens.settings import ExplainSettings
from reviewlens.stream.connection import KafkaSettings
from reviewlens.stream.follow import follow
from reviewlens.stream.scan import read_totals
from reviewlens.stream.send import open_input, send_reviews
from reviewlens.stream.topics import TopicSettings
from reviewlens.terminal import plain, print_result


def run_demo(reviews: Iterable[Review], settings: ExplainSettings) -> None:
    """Results go to standard output, and progress to standard error."""
    console, progress = Console(), Console(stderr=True, style="dim", highlight=False, soft_wrap=True)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory(prefix="reviewlens-")))
        # With one partition, results come in the order of the file.
        broker = Broker(folder / "kafka", settings.cache_dir, properties={"num.partitions": 1})
        kafka, topics = KafkaSettings(broker.address), TopicSettings()
        progress.print("Starting Apache Kafka and a worker. The first run downloads Kafka.")
        worker = stack.enter_context(closing(LocalWorker(broker.address, folder, settings)))
        stack.enter_context(broker)

        open_input(kafka, topics.input_topic)
        count = send_reviews(kafka, topics.input_topic, reviews)
        progress.print(f"Sent {count:,} reviews to the topic {topics.input_topic} on {broker.address}.")
        with progress.status("Waiting for the worker to load its models"):
            worker.wait_until_ready()

        progress.print(f"Reading the topic {topics.results}.\n")
        for outcome in follow(kafka, topics, count, worker.check):
            if isinstance(outcome, Result):
                print_result(console, outcome)
            else:
                console.print(
                    plain(f"Review {outcome.source.offset + 1} is a dead letter: {outcome.message}")
                )
        worker.finish()
        console.print(keyword_table(list(read_totals(kafka, topics))))
