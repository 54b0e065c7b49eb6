import re
import shutil
import uuid
from urllib.parse import urlencode

import orjson
import psutil
import pytest
import yaml
from kafka import KafkaProducer
from prometheus_client.parser import text_string_to_metric_families

from reviewlens.broker.child import Child
from reviewlens.broker.node import HOST, free_port
from reviewlens.stream.connection import KafkaSettings
from reviewlens.stream.send import open_input
from tests.cluster.processes import eventually, get, running_worker
from tests.data import ROOT

DEPLOY = ROOT / "deploy"


@pytest.fixture(scope="module")
def worker(broker, tmp_path_factory):
    topic = uuid.uuid4().hex
    open_input(KafkaSettings(broker.address), topic)
    producer = KafkaProducer(bootstrap_servers=broker.address, linger_ms=20, batch_size=1 << 18)
    arguments = ["--bootstrap-servers", broker.address, "--input-topic", topic]

    def handle(records):
        """Send the records, and wait until both stages have committed them."""
        expected = total(running, "reviewlens_records_total", stage="explain") + len(records)
        for record in records:
            producer.send(topic, orjson.dumps(record))
        eventually(lambda: total(running, "reviewlens_records_total", stage="explain") == expected)
        eventually(
            lambda: (
                total(running, "reviewlens_records_total", stage="stats")
                >= total(running, "reviewlens_reviews_total")
            )
        )

    with running_worker(tmp_path_factory.mktemp("worker"), *arguments) as running:
        running.handle = handle
        yield running
    producer.close()


def samples(worker):
    families = text_string_to_metric_families(get(worker.port, "/metrics")[1])
    return [sample for family in families for sample in family.samples]


def total(worker, name, **labels):
    return sum(s.value for s in samples(worker) if s.name == name and labels.items() <= s.labels.items())


def one_of_each_kind():
    texts = ["정말 좋아요 만족합니다", "최악이에요 별로예요", "!!!", "Fine."]
    return [*({"id": uuid.uuid4().hex, "text": text} for text in texts), {"text": "no id"}]


def test_port_is_on_loopback_and_serves_three_pages(worker):
    sockets = psutil.Process(worker.process.pid).net_connections()
    assert [tuple(one.laddr) for one in sockets if one.status == "LISTEN"] == [(HOST, worker.port)]
    assert {get(worker.port, path)[0] for path in ("/metrics", "/healthz", "/readyz")} == {200}
    assert {get(worker.port, path)[0] for path in ("/", "/table/", "/router/", "/graph/")} == {404}


def test_counters_follow_the_records_and_lag_drains(worker):
    counters = [
        *(("reviewlens_reviews_total", {"label": label}) for label in ("positive", "negative")),
        *(("reviewlens_reviews_total", {"status": status}) for status in ("empty", "unsupported_language")),
        ("reviewlens_dead_letters_total", {"reason": "no_id"}),
    ]
    before = [total(worker, name, **labels) for name, labels in counters]
    worker.handle(one_of_each_kind())
    assert [total(worker, name, **labels) - 1 for name, labels in counters] == before
    assert total(worker, "reviewlens_model_info", model="ko-dnn", provider="CPUExecutionProvider") == 1
    eventually(lambda: total(worker, "reviewlens_lag_records") + total(worker, "reviewlens_lag_seconds") == 0)


def test_every_metric_is_documented(worker):
    page = (ROOT / "docs/operations.md").read_text("utf-8")
    exported = re.findall(r"^# TYPE (reviewlens_\w+)", get(worker.port, "/metrics")[1], re.M)
    assert sorted(re.findall(r"^\| `(reviewlens_\w+)`", page, re.M)) == sorted(exported)


def test_series_do_not_grow_with_products_or_language_tags(worker):
    worker.handle(one_of_each_kind())
    before = len(samples(worker))
    reviews = [{"id": n, "text": "좋아요", "product_id": f"p{n}", "language": f"x{n}"} for n in range(50_000)]
    worker.handle(reviews + [review | {"language": "ko"} for review in reviews[:500]])
    assert len(samples(worker)) == before


@pytest.fixture
def prometheus(worker, tmp_path):
    """Asks the HTTP API of a real Prometheus that scrapes the worker."""
    if not shutil.which("prometheus"):
        pytest.skip("prometheus is not on PATH")
    config = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text())
    config["global"] = {"scrape_interval": "500ms", "evaluation_interval": "500ms"}
    config["rule_files"] = [str(DEPLOY / "prometheus" / name) for name in config["rule_files"]]
    del config["scrape_configs"][0]["dns_sd_configs"]
    config["scrape_configs"][0]["static_configs"] = [{"targets": [f"{HOST}:{worker.port}"]}]
    (tmp_path / "prometheus.yml").write_text(yaml.safe_dump(config))
    port = free_port()
    flags = [f"--config.file={tmp_path}/prometheus.yml", f"--storage.tsdb.path={tmp_path}/data"]
    server = Child(["prometheus", *flags, f"--web.listen-address={HOST}:{port}"], tmp_path / "log")

    def ask(endpoint, **parameters):
        status, body = get(port, f"/api/v1/{endpoint}?{urlencode(parameters)}")
        assert status == 200, (parameters, body)
        return orjson.loads(body)["data"]

    try:
        eventually(lambda: get(port, "/-/ready")[0] == 200)
        yield ask
    finally:
        server.stop()


def test_every_shipped_query_runs_on_a_real_prometheus(worker, prometheus):
    def answer(query):
        return prometheus("query", query=query)["result"]

    worker.handle(one_of_each_kind())
    eventually(lambda: answer("reviewlens_reviews_total"))
    worker.handle(one_of_each_kind())
    eventually(lambda: answer("rate(reviewlens_reviews_total[5m]) > 0"))

    panels = orjson.loads((DEPLOY / "grafana/reviewlens.json").read_bytes())["panels"]
    queries = [target["expr"] for panel in panels for target in panel["targets"]]
    (trigger,) = yaml.safe_load((DEPLOY / "kubernetes/scale-on-lag.yaml").read_text())["spec"]["triggers"]
    for query in [*queries, trigger["metadata"]["query"]]:
        assert answer(query.replace("$job", "reviewlens").replace("$__rate_interval", "5m")), query

    for rule in prometheus("rules")["groups"][0]["rules"]:
        assert (rule["health"], rule["state"] == "firing") == ("ok", False), rule
        # An alert on a misspelt metric or label is valid, and silent for ever.
        selectors = re.findall(r"\b(?:reviewlens|process)_\w+(?:{.*?})?", rule["query"])
        assert selectors and all(map(answer, selectors)), rule
