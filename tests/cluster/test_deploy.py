import re
import shutil
import subprocess

import click
import kubernetes_validate
import pytest
import yaml

from reviewlens.cli import main
from reviewlens.cli.options import variable
from reviewlens.stream.settings import WorkerSettings
from tests.data import ROOT

DEPLOY = ROOT / "deploy"
KUBERNETES = DEPLOY / "kubernetes"
DOCKERFILE = (DEPLOY / "Dockerfile").read_text()
COMPOSE = yaml.safe_load((DEPLOY / "compose.yaml").read_text())
ALERTS = [
    rule["alert"]
    for rule in yaml.safe_load((DEPLOY / "prometheus/alerts.yml").read_text())["groups"][0]["rules"]
]
IMAGE_VARIABLES = dict(re.findall(r"(REVIEWLENS_\w+)=([^\s$]+)", DOCKERFILE))


def tool(name, *arguments):
    if not shutil.which(name):
        pytest.skip(f"{name} is not on PATH")
    outcome = subprocess.run([name, *arguments], capture_output=True, text=True)
    assert outcome.returncode == 0, outcome.stdout + outcome.stderr
    return outcome.stdout


def rendered(overlay):
    return list(yaml.safe_load_all(tool("kustomize", "build", KUBERNETES / overlay)))


def parsed(arguments, variables, monkeypatch):
    """The values that the real command would get. Each variable must be one of its own."""
    command = main.get_command(click.Context(main), arguments[0])
    assert set(variables) <= {option.envvar for option in command.params}
    for name, value in variables.items():
        monkeypatch.setenv(name, str(value))
    return command.make_context(arguments[0], arguments[1:]).params


def test_compose_file_is_valid():
    services = tool("docker-compose", "-f", DEPLOY / "compose.yaml", "config", "--services")
    assert set(services.split()) == {"kafka", "worker", "prometheus", "grafana"}


def test_compose_mounts_exist_and_ports_stay_on_loopback():
    for service in COMPOSE["services"].values():
        assert all(port.startswith("127.0.0.1:") for port in service.get("ports", []))
        mounts = [volume.partition(":")[0] for volume in service["volumes"] if volume.startswith(".")]
        assert all((DEPLOY / mount).is_file() for mount in mounts)


def test_compose_worker_reaches_kafka_and_is_scraped(monkeypatch):
    worker = COMPOSE["services"]["worker"]
    values = parsed(worker["command"], IMAGE_VARIABLES | worker["environment"], monkeypatch)
    assert (
        values["bootstrap_servers"]
        in COMPOSE["services"]["kafka"]["environment"]["KAFKA_ADVERTISED_LISTENERS"]
    )
    (job,) = yaml.safe_load((DEPLOY / "prometheus/prometheus.yml").read_text())["scrape_configs"]
    assert (values["http_host"], values["http_port"]) == ("0.0.0.0", job["dns_sd_configs"][0]["port"])
    assert f":{values['http_port']}/readyz" in worker["healthcheck"]["test"][-1]


def test_image_bakes_models_with_a_real_command(monkeypatch):
    arguments = re.search(r"reviewlens (prepare .*?) &&", DOCKERFILE)[1].split()
    assert parsed(arguments, {}, monkeypatch)["device"] == "cpu"
    assert all(
        (ROOT / source).exists() for line in re.findall(r"COPY (.*) ", DOCKERFILE) for source in line.split()
    )


@pytest.mark.parametrize(("overlay", "device"), [("base", "cpu"), ("gpu", "cuda"), ("backfill", "cpu")])
def test_kubernetes_overlay_is_valid_and_runs_a_real_command(overlay, device, monkeypatch):
    resources = {resource["kind"]: resource for resource in rendered(overlay)}
    for resource in resources.values():
        kubernetes_validate.validate(resource, kubernetes_validate.utils.latest_version(), strict=True)
    pod = (resources.get("StatefulSet") or resources["Job"])["spec"]["template"]["spec"]
    (container,) = pod["containers"]
    assert container["envFrom"] == [{"configMapRef": {"name": resources["ConfigMap"]["metadata"]["name"]}}]
    own = {item["name"]: item["value"] for item in container.get("env", [])}
    values = parsed(container["args"], IMAGE_VARIABLES | resources["ConfigMap"]["data"] | own, monkeypatch)
    assert values["device"] == device
    assert values["state_dir"].as_posix() in [mount["mountPath"] for mount in container["volumeMounts"]]
    assert pod["terminationGracePeriodSeconds"] > 3 * WorkerSettings().drain_seconds
    assert all(port["containerPort"] == values["http_port"] for port in container.get("ports", []))


def test_every_variable_in_the_deployment_and_its_docs_is_a_setting():
    context = click.Context(main)
    commands = [main.get_command(context, name) for name in main.list_commands(context)]
    known = {option.envvar for command in commands for option in command.params}
    known |= {variable("sasl_password"), variable("ssl_key_password")}
    files = [
        *DEPLOY.rglob("*"),
        *(ROOT / f"docs/{page}.md" for page in ("deployment", "security", "operations")),
    ]
    texts = [file.read_text("utf-8") for file in files if file.is_file()]
    assert {name for text in texts for name in re.findall(r"REVIEWLENS_\w+", text)} <= known


def test_prometheus_config_is_valid():
    assert f"{len(ALERTS)} rules found" in tool(
        "promtool", "check", "config", DEPLOY / "prometheus/prometheus.yml"
    )


def test_each_alert_fires_in_promtool():
    tests = DEPLOY / "prometheus/alerts.test.yml"
    checks = [
        check for test in yaml.safe_load(tests.read_text())["tests"] for check in test["alert_rule_test"]
    ]
    assert [check["alertname"] for check in checks if check["exp_alerts"]] == ALERTS
    assert "SUCCESS" in tool("promtool", "test", "rules", tests)


def test_each_alert_has_a_runbook_entry():
    assert (
        re.findall(r"^### (Reviewlens\w+)", (ROOT / "docs/operations.md").read_text("utf-8"), re.M) == ALERTS
    )
