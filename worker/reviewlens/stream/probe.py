"""One trial connection to Kafka. The clients retry and hide why they fail; this names the cause at once."""

import asyncio
import ssl
import time
from typing import Any

from aiokafka import errors
from aiokafka.conn import create_conn
from aiokafka.protocol.metadata import MetadataRequest

from reviewlens.stream.connection import ClusterError, KafkaSettings

Address = tuple[str, int]
ATTEMPT_SECONDS = 10


class NoAnswer(ClusterError):
    """Nothing answered, which may pass."""


def probe(kafka: KafkaSettings) -> None:
    """Log in to a bootstrap server, and then to one of the brokers that it names."""
    advertised = asyncio.run(_reach(kafka, kafka.addresses()))
    if advertised and not set(advertised) <= set(kafka.addresses()):
        try:
            asyncio.run(_reach(kafka, advertised))
        except ClusterError as error:
            raise ClusterError(
                "The bootstrap server answers, but the brokers that it names do not: check their "
                f"advertised.listeners. {error}"
            ) from error


async def _reach(kafka: KafkaSettings, addresses: list[Address]) -> list[Address]:
    options = kafka.client_options()
    del options["bootstrap_servers"]
    deadline = time.monotonic() + kafka.connect_timeout_seconds
    while True:
        failures = []
        for address in addresses:
            try:
                async with asyncio.timeout(min(ATTEMPT_SECONDS, kafka.connect_timeout_seconds)):
                    return await _brokers(address, options)
            except (OSError, errors.KafkaError) as error:
                failures.append(_diagnose(error, "{}:{}".format(*address), kafka))
        if refusals := [failure for failure in failures if not isinstance(failure, NoAnswer)]:
            raise refusals[0]
        if time.monotonic() > deadline:
            raise failures[0]
        await asyncio.sleep(0.2)


async def _brokers(address: Address, options: dict[str, Any]) -> list[Address]:
    connection = await create_conn(*address, **options)
    try:
        metadata = await connection.send(MetadataRequest([]))
    finally:
        connection.close()
    return [(host, port) for _, host, port, *_ in metadata.brokers]


def _diagnose(error: Exception, address: str, kafka: KafkaSettings) -> ClusterError:
    match error:
        case ssl.SSLCertVerificationError():
            return ClusterError(
                f"The certificate of {address} is not trusted: {error.verify_message.rstrip('.')}. "
                "It must be for that host, and signed by an authority in --ssl-ca-file."
            )
        case errors.SaslAuthenticationFailed():
            return ClusterError(
                f"{address} refused the password of {kafka.sasl_username}, with {kafka.sasl_mechanism}. "
                "Check the user, the password and the mechanism."
            )
        case errors.UnsupportedSaslMechanismError():
            return ClusterError(f"{address} does not offer {kafka.sasl_mechanism}. Check --sasl-mechanism.")
        case errors.IllegalSaslStateError():
            return ClusterError(
                f"{address} does not use SASL. Check the port, or leave out the SASL settings."
            )
        case errors.KafkaError() | ssl.SSLError() | ConnectionResetError():
            return ClusterError(f"{address} closed the {kafka.protocol} connection. {_likely_cause(kafka)}")
    return NoAnswer(
        f"Kafka did not answer at {address} in {kafka.connect_timeout_seconds:g} seconds "
        f"({str(error) or 'timed out'}). Check --bootstrap-servers, or start one with `reviewlens broker`."
    )


def _likely_cause(kafka: KafkaSettings) -> str:
    if not kafka.encrypted:
        return "It may need TLS or SASL: see --security-protocol."
    certificate = "does not trust --ssl-cert-file" if kafka.ssl_cert_file else "needs --ssl-cert-file"
    login = "" if kafka.sasl_mechanism else ", needs a SASL login"
    return f"Either it {certificate}{login}, or that port does not use TLS."
