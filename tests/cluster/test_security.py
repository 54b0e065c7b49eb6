import os
import re
import socket
import threading
import uuid
from dataclasses import asdict, replace

import orjson
import pytest

from reviewlens.broker.node import HOST, free_port
from reviewlens.errors import SettingsError
from reviewlens.stream.connection import ClusterError, KafkaSettings
from reviewlens.stream.preflight import check_access, connect
from tests.cluster.processes import eventually, run, running_worker
from tests.cluster.records import committed
from tests.cluster.secured import KEY_PASSWORD, PASSWORD, SCRAM, secured_cluster
from tests.data import ROOT

SECURITY_PAGE = ROOT / "docs/security.md"


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with secured_cluster(tmp_path_factory.mktemp("secured")) as running:
        yield running


def topics(settings):
    with connect(settings) as admin:
        return admin.list_topics()


def refusal(settings):
    """A refusal is not retried, so with this much patience a retry would run into the test's time limit."""
    with pytest.raises(ClusterError) as caught:
        topics(replace(settings, connect_timeout_seconds=3600))
    assert PASSWORD not in str(caught.value)
    return str(caught.value)


def mutual(cluster, **settings):
    files = {"ssl_ca_file": "ca.pem", "ssl_cert_file": "client.pem", "ssl_key_file": "client.key"}
    paths = {name: cluster.folder / file for name, file in files.items()}
    return cluster.settings("MTLS", **paths | {"ssl_key_password": KEY_PASSWORD} | settings)


@pytest.mark.parametrize("mechanism", ["PLAIN", *SCRAM])
def test_each_sasl_mechanism_logs_in_over_tls(cluster, mechanism):
    assert "open" in topics(cluster.login(mechanism=mechanism))


def test_tls_and_mutual_tls_connect(cluster):
    assert "open" in topics(cluster.settings("TLS", ssl_ca_file=cluster.folder / "ca.pem"))
    assert "open" in topics(mutual(cluster))


@pytest.mark.parametrize("mechanism", ["PLAIN", *SCRAM])
def test_wrong_password_is_named(cluster, mechanism):
    message = refusal(cluster.login(mechanism=mechanism, sasl_password=PASSWORD + "!"))
    assert "refused the password of admin" in message


@pytest.mark.parametrize("authority", ["stranger-ca.pem", None])
def test_untrusted_certificate_is_named(cluster, authority):
    assert "is not trusted" in refusal(cluster.login(ssl_ca_file=authority and cluster.folder / authority))


def test_certificate_for_another_host_is_refused(cluster):
    login = cluster.login()
    renamed = replace(login, bootstrap_servers=login.bootstrap_servers.replace(HOST, "localhost"))
    assert "Hostname mismatch" in refusal(renamed)


def test_missing_or_untrusted_client_certificate_is_named(cluster):
    assert "needs --ssl-cert-file" in refusal(cluster.settings("MTLS", ssl_ca_file=cluster.folder / "ca.pem"))
    stranger = mutual(cluster, ssl_cert_file=cluster.folder / "stranger.pem", ssl_key_file=None)
    assert "does not trust --ssl-cert-file" in refusal(stranger)


@pytest.mark.parametrize("password", [None, "wrong"])
def test_encrypted_key_without_its_password_does_not_prompt(cluster, password):
    with pytest.raises(SettingsError, match="encrypted key needs its password"):
        topics(mutual(cluster, ssl_key_password=password))


def test_wrong_protocol_for_the_port_is_named(cluster):
    def at(listener, **changes):
        return replace(cluster.login(), bootstrap_servers=cluster.addresses[listener], **changes)

    assert "may need TLS or SASL" in refusal(cluster.settings("TLS"))
    assert "may need TLS or SASL" in refusal(cluster.settings("CLEAR"))
    assert "needs a SASL login" in refusal(cluster.settings("SASL", ssl_ca_file=cluster.folder / "ca.pem"))
    assert "does not use SASL" in refusal(at("TLS"))
    assert "does not use TLS" in refusal(at("CLEAR"))
    clear = at("CLEAR", security_protocol="SASL_PLAINTEXT", ssl_ca_file=None)
    assert "open" in topics(clear)
    assert "does not offer SCRAM-SHA-512" in refusal(replace(clear, sasl_mechanism="SCRAM-SHA-512"))


def test_unreachable_advertised_address_is_named(cluster):
    with pytest.raises(ClusterError, match=r"advertised\.listeners"):
        topics(cluster.settings("ASTRAY", connect_timeout_seconds=5))


def test_one_dead_bootstrap_server_is_passed_over(cluster):
    assert "open" in topics(KafkaSettings(f"{HOST}:{free_port()}, {cluster.addresses['PLAINTEXT']}"))


def test_no_broker_is_named():
    address = f"{HOST}:{free_port()}"
    with pytest.raises(ClusterError, match=f"did not answer at {address}"):
        topics(KafkaSettings(address, connect_timeout_seconds=1))


def test_login_opens_with_tls_unless_told_otherwise():
    received = []
    with socket.create_server((HOST, 0)) as server:

        def listen():
            with server.accept()[0] as client:
                received.append(client.recv(65536))

        listener = threading.Thread(target=listen)
        listener.start()
        address = f"{HOST}:{server.getsockname()[1]}"
        refusal(KafkaSettings(address, sasl_mechanism="PLAIN", sasl_username="admin", sasl_password=PASSWORD))
        listener.join()
    assert received[0].startswith(b"\x16\x03")  # A TLS handshake record.
    assert PASSWORD.encode() not in received[0]


def test_every_missing_permission_is_listed_at_once(cluster):
    with connect(cluster.login("nobody")) as admin, pytest.raises(ClusterError) as caught:
        check_access(admin, read=["open"], write=["out"], groups=["g"], transactional_ids=["t.1"])
    assert str(caught.value).splitlines()[1:] == [
        "Grant READ on the topic open.",
        "Grant WRITE on the topic out.",
        "Grant READ on the group g.",
        "Grant WRITE on the transactional ids that start with t.",
    ]


def test_reader_passes_to_read_and_fails_to_write(cluster):
    cluster.grant(
        "reader",
        [
            ("TOPIC", "open", "LITERAL", "READ"),
            ("GROUP", "g", "LITERAL", "READ"),
            ("TRANSACTIONAL_ID", "t", "PREFIXED", "WRITE"),
        ],
    )
    with connect(cluster.login("reader")) as admin:
        check_access(admin, read=["open"], groups=["g"], transactional_ids=["t.1"])
        with pytest.raises(ClusterError, match="Grant WRITE on the topic open"):
            check_access(admin, write=["open"])


def test_missing_topic_is_named_and_not_created(cluster):
    name = uuid.uuid4().hex
    with connect(cluster.login()) as admin:
        with pytest.raises(ClusterError, match=f"{name} does not exist"):
            check_access(admin, read=[name])
        assert name not in admin.list_topics()


def flags(settings):
    given = {
        name: value for name, value in asdict(settings).items() if value and not name.endswith("password")
    }
    return [f"--{name.replace('_', '-')}={value}" for name, value in given.items()]


def explain_one_review(cluster, folder, topic, worker_flags, send_flags, env):
    """Returns the worker's log."""
    env = os.environ | env
    review = '{"id": "r1", "text": "포장이 엉망이에요"}'
    sent = run("send", "-", "--input-topic", topic, *send_flags, input=review, env=env)
    assert sent.returncode == 0, sent.stderr
    with running_worker(
        folder, "--input-topic", topic, "--log-level=debug", *worker_flags, env=env
    ) as worker:
        eventually(lambda: committed(cluster.addresses["PLAINTEXT"], f"{topic}.keywords"))
        worker.stop(grace_seconds=120)
        assert worker.process.returncode == 0
    (result,) = committed(cluster.addresses["PLAINTEXT"], f"{topic}.highlights")
    assert orjson.loads(result.value)["status"] == "ok"
    assert all(orjson.loads(line)["message"] for line in worker.output().splitlines())
    assert "엉망" not in worker.output()
    return worker.output()


def documented_permissions(command):
    row = rf"^\| `{command}` \| ([a-z ]+) \| `(\S+?)(\*?)` \| ([A-Z_, ]+) \|"
    return [
        (kind.upper().replace(" ", "_"), name, "PREFIXED" if star else "LITERAL", operation)
        for kind, name, star, operations in re.findall(row, SECURITY_PAGE.read_text("utf-8"), re.M)
        for operation in operations.split(", ")
    ]


def test_worker_runs_over_sasl_and_tls_with_only_the_documented_permissions(cluster, tmp_path):
    cluster.grant("least", documented_permissions("worker"))
    cluster.grant("sender", documented_permissions("send"))
    (tmp_path / "password").write_text(f"{PASSWORD}\n")
    password = {"sasl_password": None, "sasl_password_file": tmp_path / "password"}
    worker, sender = cluster.login("least", "SCRAM-SHA-512", **password), cluster.login("sender", **password)
    assert PASSWORD not in explain_one_review(cluster, tmp_path, "reviews", flags(worker), flags(sender), {})
    for command in (["dead-letters", "count"], ["report", "--output", tmp_path / "report.html"]):
        outcome = run(*command, *flags(worker))
        assert outcome.returncode == 0, outcome.stderr


def test_worker_runs_over_mutual_tls(cluster, tmp_path):
    given, env = flags(mutual(cluster)), {"REVIEWLENS_SSL_KEY_PASSWORD": KEY_PASSWORD}
    assert KEY_PASSWORD not in explain_one_review(cluster, tmp_path, "mutual", given, given, env)


@pytest.mark.parametrize(
    "command", [["worker", "--http-port=0"], ["backfill", "--output-prefix=new"], ["dead-letters", "count"]]
)
def test_each_command_exits_on_a_wrong_password_without_showing_it(cluster, command, tmp_path):
    env = os.environ | {"REVIEWLENS_SASL_PASSWORD": "hunter2", "REVIEWLENS_STATE_DIR": str(tmp_path)}
    outcome = run(*command, *flags(cluster.login(mechanism="SCRAM-SHA-256")), env=env)
    assert outcome.returncode == 1
    assert "refused the password of admin" in outcome.stderr.splitlines()[-1]
    assert "hunter2" not in outcome.stderr
