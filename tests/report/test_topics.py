import random
import re
import subprocess
from contextlib import closing

import orjson
from kafka import KafkaProducer

from tests.cluster.processes import REVIEWLENS, eventually, run
from tests.cluster.records import committed

TOPIC = "reported"
SENTENCES = [
    "배송이 빨라요.",
    "품질이 최악이에요.",
    "색이 정말 예뻐요.",
    "뚜껑이 깨졌어요.",
    "가격이 좋아요.",
]


def published(address):
    latest = {record.key: record.value for record in committed(address, f"{TOPIC}.keywords")}
    totals = [orjson.loads(value) for value in latest.values() if value]
    return {total["product_id"]: figures(total) for total in totals if total["window"] == "all"}


def figures(total):
    keywords = {
        (k["keyword"], k["kind"]): (k["reviews"], dict(k["labels"]), k["weight"]) for k in total["keywords"]
    }
    return total["reviews"], dict(total["labels"]), keywords


def test_a_report_from_the_topics_equals_the_workers_totals(broker, tmp_path):
    rng = random.Random(1)
    reviews = [
        {"id": id, "product_id": "ab"[id % 2], "text": " ".join(rng.sample(SENTENCES, 2))} for id in range(40)
    ]
    kafka = ["--bootstrap-servers", broker.address, "--input-topic", TOPIC]
    sent = run("send", "-", *kafka, input=b"\n".join(map(orjson.dumps, reviews)).decode())
    assert sent.returncode == 0, sent.stderr
    with closing(KafkaProducer(bootstrap_servers=broker.address)) as producer:
        producer.send(TOPIC, key=b"0", value=orjson.dumps(reviews[0] | {"text": "포장이 엉망이에요."}))
        producer.send(TOPIC, key=b"1", value=None)

    settings = ["--model", "ko-reviews", "--threads", "1", "--http-port", "0", "--state-dir", tmp_path]
    with subprocess.Popen([*REVIEWLENS, "worker", *kafka, *settings]) as worker:
        try:
            eventually(lambda: len(committed(broker.address, f"{TOPIC}.highlights")) >= 42)
            reported = run("report", *kafka, "-o", tmp_path / "report.html")
            assert reported.returncode == 0, reported.stderr
            page = (tmp_path / "report.html").read_text("utf-8")
            _, *overviews = orjson.loads(re.search('"application/json">(.*?)</script>', page)[1])["overviews"]
            assert [(each["product"], each["reviews"]) for each in overviews] == [("a", 20), ("b", 19)]
            assert all(each["keywords"] for each in overviews)
            # Totals follow their results by a few seconds.
            eventually(lambda: published(broker.address) == {o["product"]: figures(o) for o in overviews})
        finally:
            worker.terminate()
