import pytest

from reviewlens.errors import SettingsError
from reviewlens.stream.connection import KafkaSettings

LOGIN = {"sasl_mechanism": "PLAIN", "sasl_username": "ann"}


def test_protocol_follows_from_the_other_settings(tmp_path):
    assert KafkaSettings().protocol == "PLAINTEXT"
    assert KafkaSettings(ssl_ca_file=tmp_path).protocol == "SSL"
    assert KafkaSettings(**LOGIN, sasl_password="x").protocol == "SASL_SSL"


def test_addresses_take_spaces_default_ports_and_ipv6():
    settings = KafkaSettings("a.example:1, b ,[::1]:9093")
    assert settings.client_options()["bootstrap_servers"] == ["a.example:1", "b:9092", "[::1]:9093"]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"bootstrap_servers": ""}, "HOST:PORT"),
        ({"bootstrap_servers": "a:99999"}, "HOST:PORT"),
        ({"bootstrap_servers": "SASL_SSL://ann:hunter2@a:9092"}, "no scheme"),
        (LOGIN, "--sasl-password-file"),
        ({"sasl_password": "hunter2"}, "--sasl-mechanism and --sasl-username"),
        (LOGIN | {"sasl_password": "hunter2", "security_protocol": "PLAINTEXT"}, "Use SASL_SSL"),
        ({"ssl_ca_file": "ca.pem", "security_protocol": "PLAINTEXT"}, "does not use TLS"),
        ({"ssl_key_file": "a.key"}, "--ssl-cert-file"),
        ({"ssl_ca_file": __file__}, "as PEM"),
    ],
)
def test_settings_that_cannot_work_name_the_cause(settings, cause):
    with pytest.raises(SettingsError, match=cause) as caught:
        KafkaSettings(**settings).client_options()
    assert "hunter2" not in str(caught.value)


@pytest.mark.parametrize("saved", [b" pass word ", b" pass word \n", b"\xef\xbb\xbf pass word \r\n"])
def test_password_file_loses_only_its_line_end(tmp_path, saved):
    (tmp_path / "password").write_bytes(saved)
    options = KafkaSettings(**LOGIN, sasl_password_file=tmp_path / "password").client_options()
    assert options["sasl_plain_password"] == " pass word "


@pytest.mark.parametrize(("saved", "cause"), [(None, "Cannot read"), (b"\n", "empty"), (b"\xff", "UTF-8")])
def test_unusable_password_file_is_named(tmp_path, saved, cause):
    if saved:
        (tmp_path / "password").write_bytes(saved)
    with pytest.raises(SettingsError, match=cause):
        KafkaSettings(**LOGIN, sasl_password_file=tmp_path / "password").client_options()


def test_password_is_not_in_the_repr():
    assert "hunter2" not in repr(KafkaSettings(**LOGIN, sasl_password="hunter2"))
