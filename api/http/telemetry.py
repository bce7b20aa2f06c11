"""Metrics, and one line of JSON for each request. Neither holds a token, a query or a body."""

import logging
import sys
import traceback
from datetime import UTC, datetime

import msgspec
from prometheus_client import CollectorRegistry, Gauge, Histogram, ProcessCollector, generate_latest

from application.core.context import Services
from domain.access.token import Caller

_log = logging.getLogger("satchel")


class Telemetry:
    def __init__(self, services: Services) -> None:
        self._registry = registry = CollectorRegistry()
        ProcessCollector(registry=registry)
        self._seconds = Histogram(
            "satchel_request_seconds", "Time to answer", ["call", "status"], registry=registry
        )
        position = Gauge("satchel_log_position", "The log's last position", registry=registry)
        position.set_function(services.log.head)
        self._services = services
        self._relay_lag = Gauge(
            "satchel_relay_lag_events", "Events not yet in Kafka", ["topic"], registry=registry
        )
        lag = Gauge(
            "satchel_model_lag_events", "Events not yet applied", ["model"], registry=registry
        )
        for model in services.read_models:
            lag.labels(model.name).set_function(
                lambda model=model: max(services.log.head() - model.cursor(), 0)  # type: ignore[misc]
            )

    def observe(self, call: str, status: int, seconds: float, caller: Caller | None) -> None:
        self._seconds.labels(call, status).observe(seconds)
        who = {"organization": caller.organization, "subject": caller.subject} if caller else {}
        fields = {"call": call, "status": status, "milliseconds": round(seconds * 1000, 1), **who}
        _log.info("request", extra={"fields": fields})

    def exposition(self) -> bytes:
        for topic, position in self._services.relays.positions().items():
            self._relay_lag.labels(topic).set(max(self._services.log.head() - position, 0))
        return generate_latest(self._registry)


class _JsonLines(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "message": record.getMessage(),
            **getattr(record, "fields", {}),
        }
        if record.exc_info and record.exc_info[0]:
            # An exception's own message may quote the request.
            frames = traceback.extract_tb(record.exc_info[2])
            line["error"] = record.exc_info[0].__name__
            line["stack"] = [f"{frame.filename}:{frame.lineno}" for frame in frames]
        return msgspec.json.encode(line).decode()


def log_to_stderr() -> None:
    handler = logging.StreamHandler(sys.stderr)
    handler.setFormatter(_JsonLines())
    logging.basicConfig(level=logging.INFO, handlers=[handler])
    logging.getLogger("kafka").setLevel(logging.ERROR)
