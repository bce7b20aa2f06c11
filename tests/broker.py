"""One real Kafka node on loopback, with the settings of the compose file."""

import json
import shutil
import socket
import subprocess
from contextlib import contextmanager, suppress

import yaml
from kafka import KafkaConsumer, TopicPartition

from tests.calls import eventually
from tests.postgres import free_port, require
from tests.support import ROOT

COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text("utf-8"))["services"]
PASSWORD = "only-for-this-test"

_JAAS = f'org.apache.kafka.common.security.plain.PlainLoginModule required user_relay="{PASSWORD}";'


class Broker:
    """It has a second listener, for clients that use TLS and SASL."""

    def __init__(self, folder):
        require(shutil.which("java") and shutil.which("mvn"), "Java 17 and Maven")
        self.folder = folder
        self.address, self.secure_address, controller = (f"127.0.0.1:{free_port()}" for _ in "123")
        self.host_address = f"127.0.0.1:{free_port()}"
        self.certificate = folder / "certificate.pem"
        pom = ROOT / "tests" / "kafka.pom.xml"
        self._run(f"mvn -q -B -f {pom} dependency:build-classpath -Dmdep.outputFile={folder}/jars")
        self._run(
            "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=broker -days 2 "
            "-addext subjectAltName=IP:127.0.0.1 -keyout key.pem -out certificate.pem"
        )
        (folder / "both.pem").write_text(
            (folder / "key.pem").read_text() + self.certificate.read_text()
        )
        settings = {
            name.removeprefix("KAFKA_").lower().replace("_", "."): str(value)
            .replace("kafka:9092", self.address)
            .replace("kafka:9093", controller)
            .replace("kafka:29092", self.host_address)
            .replace("127.0.0.1:29092", self.host_address)
            for name, value in COMPOSE["kafka"]["environment"].items()
        }
        for name in ("listeners", "advertised.listeners"):
            settings[name] += f",SAFE://{self.secure_address}"
        settings["listener.security.protocol.map"] += ",SAFE:SASL_SSL"
        settings |= {
            "log.dirs": folder / "data",
            "offsets.topic.num.partitions": 1,
            "group.initial.rebalance.delay.ms": 0,
            "broker.session.timeout.ms": 3000,
            "sasl.enabled.mechanisms": "PLAIN",
            "listener.name.safe.plain.sasl.jaas.config": _JAAS,
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": folder / "both.pem",
        }
        (folder / "settings").write_text("".join(f"{k}={v}\n" for k, v in settings.items()))
        self._java = (
            "java",
            "-Xmx400m",
            "-XX:TieredStopAtLevel=1",
            "-cp",
            (folder / "jars").read_text(),
        )
        self._run(
            "kafka.tools.StorageTool format -c settings -t c2F0Y2hlbC10ZXN0LTAwMQ", *self._java
        )

    def start(self):
        self._process = subprocess.Popen(
            [*self._java, "kafka.Kafka", "settings"], cwd=self.folder, stderr=subprocess.DEVNULL
        )
        eventually(self._is_listening)

    def kill(self):
        self._process.kill()
        self._process.wait()

    def messages(self, topic):
        """Each partition's keys and events, in the order in which a consumer gets them."""
        consumer = KafkaConsumer(bootstrap_servers=self.address, auto_offset_reset="earliest")
        partitions = [TopicPartition(topic, n) for n in consumer.partitions_for_topic(topic)]
        consumer.assign(partitions)
        ends, found = consumer.end_offsets(partitions), []
        while any(consumer.position(one) < ends[one] for one in partitions):
            for records in consumer.poll(1000).values():
                found += [(one.key.decode(), json.loads(one.value)) for one in records]
        consumer.close()
        return found

    def _is_listening(self):
        assert self._process.poll() is None
        host, _, port = self.address.partition(":")
        with suppress(OSError), socket.create_connection((host, port)):
            return True
        return False

    def _run(self, words, *before):
        done = subprocess.run([*before, *words.split()], cwd=self.folder, capture_output=True)
        assert done.returncode == 0, done.stdout + done.stderr


@contextmanager
def running_broker(folder):
    broker = Broker(folder)
    broker.start()
    try:
        yield broker
    finally:
        broker.kill()


def assert_whole_and_in_order(messages, events):
    """Once repeats are dropped, each stream has all of its events, in their order."""
    assert {event["position"] for _, event in messages} == {one.position for one in events}
    versions = {}
    for key, event in messages:
        assert key == "/".join(event[part] for part in ("organization", "workspace", "subject"))
        assert event["streamversion"] <= versions.get(key, 0) + 1
        versions[key] = max(versions.get(key, 0), event["streamversion"])
