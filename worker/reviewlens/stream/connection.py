"""How every client reaches Kafka: addresses, TLS and SASL."""

import re
import ssl
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from reviewlens.errors import ReviewlensError, SettingsError
from reviewlens.settings import require_range, setting

Protocol = Literal["PLAINTEXT", "SSL", "SASL_SSL", "SASL_PLAINTEXT"]
Mechanism = Literal["PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"]

ADDRESS = re.compile(r"(?:\[(?P<ipv6>[0-9a-fA-F:.]+)\]|(?P<host>[\w.-]+))(?::(?P<port>\d{1,5}))?")


class ClusterError(ReviewlensError):
    """Kafka cannot be reached, or refuses what is needed."""


@dataclass(frozen=True)
class KafkaSettings:
    """The cluster, and who we are to it."""

    bootstrap_servers: str = setting("127.0.0.1:9092", "Kafka brokers, as HOST:PORT, separated by commas.")
    connect_timeout_seconds: float = setting(15.0, "How long to wait for Kafka at start-up.")
    security_protocol: Protocol | None = setting(
        None, "Default: SASL_SSL with a SASL user, SSL with a certificate file, otherwise PLAINTEXT."
    )
    ssl_ca_file: Path | None = setting(None, "PEM file of the authorities to trust. Default: the system's.")
    ssl_cert_file: Path | None = setting(None, "PEM client certificate, for mutual TLS.")
    ssl_key_file: Path | None = setting(None, "Its PEM private key, unless the certificate file holds it.")
    ssl_key_password: str | None = setting(None, "Password of the private key.", secret=True)
    ssl_key_password_file: Path | None = setting(
        None, "File with the private key's password. Or set REVIEWLENS_SSL_KEY_PASSWORD."
    )
    sasl_mechanism: Mechanism | None = setting(None, "How to log in.")
    sasl_username: str | None = setting(None, "SASL user.")
    sasl_password: str | None = setting(None, "SASL password.", secret=True)
    sasl_password_file: Path | None = setting(
        None, "File with the SASL password. Or set REVIEWLENS_SASL_PASSWORD."
    )

    def __post_init__(self) -> None:
        require_range("connect_timeout_seconds", self.connect_timeout_seconds, 1)
        self.addresses()
        if (
            self.ssl_key_file or self.ssl_key_password or self.ssl_key_password_file
        ) and not self.ssl_cert_file:
            raise SettingsError("A private key or its password is set, but --ssl-cert-file is not.")
        if (self.ssl_ca_file or self.ssl_cert_file) and not self.encrypted:
            raise SettingsError(f"Certificate files are set, but {self.protocol} does not use TLS.")
        if self.protocol.startswith("SASL"):
            if missing := [name for name, value in self._login().items() if not value]:
                raise SettingsError(f"To log in with SASL, also set {' and '.join(missing)}.")
        elif any(self._login().values()):
            raise SettingsError(f"A SASL login is set, but {self.protocol} does not use it. Use SASL_SSL.")

    @property
    def protocol(self) -> Protocol:
        """A password is sent without TLS only when SASL_PLAINTEXT is asked for by name."""
        if self.security_protocol:
            return self.security_protocol
        if any(self._login().values()):
            return "SASL_SSL"
        return "SSL" if self.ssl_ca_file or self.ssl_cert_file else "PLAINTEXT"

    @property
    def encrypted(self) -> bool:
        return self.protocol.endswith("SSL")

    def addresses(self) -> list[tuple[str, int]]:
        """The (host, port) of each bootstrap server."""
        found = [ADDRESS.fullmatch(address.strip()) for address in self.bootstrap_servers.split(",")]
        addresses = [(match["ipv6"] or match["host"], int(match["port"] or 9092)) for match in found if match]
        if len(addresses) < len(found) or not all(0 < port < 65536 for _, port in addresses):
            # The value is not repeated, since a URL may hold a password.
            raise SettingsError("--bootstrap-servers takes HOST:PORT, separated by commas, with no scheme.")
        return addresses

    def client_options(self) -> dict[str, Any]:
        """Keyword arguments for any aiokafka or kafka-python client. They hold the password."""
        options: dict[str, Any] = {
            "bootstrap_servers": [
                f"[{host}]:{port}" if ":" in host else f"{host}:{port}" for host, port in self.addresses()
            ],
            "client_id": "reviewlens",
            "security_protocol": self.protocol,
        }
        if self.encrypted:
            options["ssl_context"] = self._ssl_context()
        if self.sasl_mechanism:
            options["sasl_mechanism"] = self.sasl_mechanism
            options["sasl_plain_username"] = self.sasl_username
            options["sasl_plain_password"] = _secret("SASL", self.sasl_password, self.sasl_password_file)
        return options

    def _login(self) -> dict[str, object]:
        return {
            "--sasl-mechanism": self.sasl_mechanism,
            "--sasl-username": self.sasl_username,
            "--sasl-password-file (or REVIEWLENS_SASL_PASSWORD)": self.sasl_password
            or self.sasl_password_file,
        }

    def _ssl_context(self) -> ssl.SSLContext:
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # It checks the chain and the host name.
        try:
            if self.ssl_ca_file:
                context.load_verify_locations(self.ssl_ca_file)
            else:
                context.load_default_certs()
        except OSError as error:
            raise SettingsError(f"Cannot read {self.ssl_ca_file} as PEM certificates: {error}") from error
        if self.ssl_cert_file:
            password = _secret("private key", self.ssl_key_password, self.ssl_key_password_file)
            try:
                # With no password at all, OpenSSL would stop to ask for one on the terminal.
                context.load_cert_chain(self.ssl_cert_file, self.ssl_key_file, password or "")
            except OSError as error:
                raise SettingsError(
                    f"Cannot load the certificate {self.ssl_cert_file} with the key in "
                    f"{self.ssl_key_file or 'the same file'}: {error}. Both must be PEM and belong together, "
                    "and an encrypted key needs its password."
                ) from error
        return context


def _secret(name: str, value: str | None, file: Path | None) -> str | None:
    if file is None:
        return value
    if value is not None:
        raise SettingsError(f"The {name} password is set both in the environment and as a file. Keep one.")
    try:
        secret = file.read_text("utf-8-sig").rstrip("\r\n")
    except OSError as error:
        raise SettingsError(f"Cannot read the {name} password from {file}: {error.strerror}.") from error
    except UnicodeError:
        raise SettingsError(f"The {name} password in {file} is not UTF-8.") from None
    if not secret:
        raise SettingsError(f"The {name} password file {file} is empty.")
    return secret
