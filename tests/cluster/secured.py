"""A broker with a listener for each kind of security, and with ACLs."""

from contextlib import contextmanager
from dataclasses import dataclass
from itertools import product
from pathlib import Path

import trustme
from cryptography.hazmat.primitives import serialization
from kafka.admin import (
    ACL,
    ACLOperation,
    ACLPermissionType,
    ACLResourcePatternType,
    ResourcePattern,
    ResourceType,
    UserScramCredentialUpsertion,
)

from reviewlens.broker.node import HOST, free_port
from reviewlens.stream.connection import KafkaSettings
from reviewlens.stream.preflight import connect
from tests.kafka import private_broker

PASSWORD = "c0rrect,horse=staple"
KEY_PASSWORD = "unlock-the-key"
SCRAM = ("SCRAM-SHA-256", "SCRAM-SHA-512")
LISTENERS = {"PLAINTEXT": "PLAINTEXT", "TLS": "SSL", "MTLS": "SSL", "SASL": "SASL_SSL"}
LISTENERS |= {"CLEAR": "SASL_PLAINTEXT", "ASTRAY": "PLAINTEXT"}


@dataclass
class Secured:
    folder: Path
    addresses: dict[str, str]

    def settings(self, listener, **settings):
        return KafkaSettings(bootstrap_servers=self.addresses[listener], **settings)

    def login(self, user="admin", mechanism="PLAIN", **settings):
        settings = {"ssl_ca_file": self.folder / "ca.pem", "sasl_password": PASSWORD} | settings
        return self.settings("SASL", sasl_mechanism=mechanism, sasl_username=user, **settings)

    def grant(self, user, rules):
        """Each rule is (resource type, name, pattern type, operation)."""
        acls = [
            ACL(
                f"User:{user}",
                "*",
                ACLOperation[operation],
                ACLPermissionType.ALLOW,
                ResourcePattern(ResourceType[kind], name, ACLResourcePatternType[pattern]),
            )
            for kind, name, pattern, operation in rules
        ]
        with connect(self.settings("PLAINTEXT")) as admin:
            assert not admin.create_acls(acls)["failed"]


def write_certificates(folder):
    authority, stranger = trustme.CA(), trustme.CA(organization_name="stranger")
    authority.cert_pem.write_to_path(folder / "ca.pem")
    stranger.cert_pem.write_to_path(folder / "stranger-ca.pem")
    stranger.issue_cert("worker.test").private_key_and_cert_chain_pem.write_to_path(folder / "stranger.pem")
    server = authority.issue_cert(HOST)
    client = authority.issue_cert("worker.test", common_name="worker")
    (folder / "server.pem").write_bytes(
        pkcs8(server, serialization.NoEncryption()) + server.cert_chain_pems[0].bytes()
    )
    client.cert_chain_pems[0].write_to_path(folder / "client.pem")
    (folder / "client.key").write_bytes(
        pkcs8(client, serialization.BestAvailableEncryption(KEY_PASSWORD.encode()))
    )


def pkcs8(certificate, encryption):
    key = serialization.load_pem_private_key(certificate.private_key_pem.bytes(), None)
    return key.private_bytes(serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, encryption)


def security_properties(folder):
    users = " ".join(f'user_{user}="{PASSWORD}"' for user in ("admin", "nobody", "reader", "sender"))
    plain = f"org.apache.kafka.common.security.plain.PlainLoginModule required {users};"
    scram = "org.apache.kafka.common.security.scram.ScramLoginModule required;"
    return {
        "ssl.keystore.type": "PEM",
        "ssl.keystore.location": folder / "server.pem",
        "ssl.truststore.type": "PEM",
        "ssl.truststore.location": folder / "ca.pem",
        "ssl.principal.mapping.rules": "RULE:^.*CN=([a-z]+).*$/$1/,DEFAULT",
        "listener.name.mtls.ssl.client.auth": "required",
        "listener.name.sasl.sasl.enabled.mechanisms": ",".join(["PLAIN", *SCRAM]),
        "listener.name.sasl.plain.sasl.jaas.config": plain,
        **{f"listener.name.sasl.{name.lower()}.sasl.jaas.config": scram for name in SCRAM},
        "listener.name.clear.sasl.enabled.mechanisms": "PLAIN",
        "listener.name.clear.plain.sasl.jaas.config": plain,
        "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
        "super.users": "User:ANONYMOUS;User:admin;User:worker",
        "auto.create.topics.enable": "false",
    }


@contextmanager
def secured_cluster(folder):
    write_certificates(folder)
    broker = private_broker(folder / "kafka", security_properties(folder))
    addresses = {name: f"{HOST}:{free_port()}" for name in LISTENERS} | {"PLAINTEXT": broker.address}
    bound = addresses | {"CONTROLLER": f"{HOST}:{broker.controller_port}"}
    advertised = addresses | {"ASTRAY": f"{HOST}:{free_port()}"}
    protocols = LISTENERS | {"CONTROLLER": "PLAINTEXT"}
    broker.properties |= {
        "listeners": ",".join(f"{name}://{address}" for name, address in bound.items()),
        "advertised.listeners": ",".join(f"{name}://{address}" for name, address in advertised.items()),
        "listener.security.protocol.map": ",".join(f"{name}:{kind}" for name, kind in protocols.items()),
    }
    with broker:
        cluster = Secured(folder, addresses)
        with connect(cluster.settings("PLAINTEXT")) as admin:
            for user, mechanism in product(("admin", "least"), SCRAM):
                admin.alter_user_scram_credentials([UserScramCredentialUpsertion(user, mechanism, PASSWORD)])
            admin.create_topics(
                ["open"], wait_for_metadata=True
            )  # The credentials come before it in the log.
        yield cluster
