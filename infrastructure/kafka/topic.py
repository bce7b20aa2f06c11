"""Sending to a Kafka topic."""

from collections.abc import Mapping, Sequence
from typing import Any

from kafka import KafkaProducer
from kafka.errors import KafkaError

from domain.errors import Invalid, Unavailable

SEND_SECONDS = 10

_PREFIX = "SATCHEL_KAFKA_"
_SETTINGS = {
    "SERVERS": "bootstrap_servers",
    "SECURITY_PROTOCOL": "security_protocol",
    "SASL_MECHANISM": "sasl_mechanism",
    "SASL_USERNAME": "sasl_plain_username",
    "SASL_PASSWORD": "sasl_plain_password",
    "SSL_CAFILE": "ssl_cafile",
    "SSL_CERTFILE": "ssl_certfile",
    "SSL_KEYFILE": "ssl_keyfile",
    "SSL_PASSWORD": "ssl_password",
}
_CHOICES = {
    "SECURITY_PROTOCOL": ("PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL"),
    "SASL_MECHANISM": ("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512"),
}
_HEADERS = [("content-type", b"application/cloudevents+json; charset=UTF-8")]


def client_settings(environment: Mapping[str, str]) -> dict[str, Any]:
    given = {
        name.removeprefix(_PREFIX): value.strip()
        for name, value in environment.items()
        if name.startswith(_PREFIX) and value.strip()
    }
    if unknown := sorted(given.keys() - _SETTINGS):
        raise Invalid(f"{_PREFIX}{unknown[0]} is no setting. Known: {', '.join(_SETTINGS)}.")
    for name, choices in _CHOICES.items():
        if given.get(name, choices[0]) not in choices:
            raise Invalid(f"{_PREFIX}{name} must be one of {', '.join(choices)}.")
    is_sasl = given.get("SECURITY_PROTOCOL", "").startswith("SASL")
    needed = ["SERVERS", *(name for name in _SETTINGS if is_sasl and name.startswith("SASL"))]
    if lacking := [name for name in needed if name not in given]:
        raise Invalid(f"Set {_PREFIX}{lacking[0]}.")
    settings: dict[str, Any] = {_SETTINGS[name]: value for name, value in given.items()}
    return settings | {"bootstrap_servers": [one.strip() for one in given["SERVERS"].split(",")]}


class _Producer(KafkaProducer):  # type: ignore[misc]
    is_abandoned = False

    def abandon(self) -> None:
        """Close without sending what is left."""
        self.is_abandoned = True
        self.close(timeout=0)

    def flush(self, timeout: float | None = None) -> None:
        """`close` flushes first, and if that timed out it would leave the sender running."""
        if not self.is_abandoned:
            super().flush(timeout)


class KafkaTopic:
    def __init__(self, name: str, settings: Mapping[str, Any]) -> None:
        self.name = name
        self._settings = settings
        self._producer: _Producer | None = None

    def publish(self, messages: Sequence[tuple[bytes, bytes]]) -> None:
        """Return only once the brokers have every key and value."""
        try:
            producer = self._producer = self._producer or self._connect()
            sent = [producer.send(self.name, value, key, _HEADERS) for key, value in messages]
            producer.flush(SEND_SECONDS)
            for future in sent:
                future.get(SEND_SECONDS)
        except (KafkaError, OSError) as error:
            self.close()  # so that nothing half sent arrives after what is sent next
            raise Unavailable(f"Cannot send to Kafka: {error}") from error

    def close(self) -> None:
        if producer := self._producer:
            self._producer = None
            producer.abandon()

    def _connect(self) -> _Producer:
        milliseconds = SEND_SECONDS * 1000
        return _Producer(
            client_id="satchel-relay",
            enable_idempotence=True,
            acks="all",
            linger_ms=5,
            max_block_ms=milliseconds,
            bootstrap_timeout_ms=milliseconds,
            reconnect_backoff_max_ms=2000,
            **self._settings,
        )
