"""Outside systems, known by the libraries that talk to them."""

import re
from collections.abc import Iterator
from functools import cache

from domain.maps.clues import Outside
from infrastructure.frameworks import Framework, Source
from infrastructure.languages import languages

SYSTEMS = {
    "anthropic": "anthropic @anthropic-ai com.anthropic anthropics",
    "aws": "boto3 botocore aioboto3 aws-sdk @aws-sdk aws com.amazonaws software.amazon.awssdk",
    "azure": "azure @azure com.azure Azure",
    "cassandra": "cassandra cassandra-driver gocql com.datastax",
    "clickhouse": "clickhouse_connect clickhouse_driver @clickhouse ClickHouse",
    "elasticsearch": "elasticsearch @elastic/elasticsearch elastic/go-elasticsearch"
    " org.elasticsearch co.elastic.clients",
    "firebase": "firebase firebase_admin firebase-admin com.google.firebase",
    "github": "github @octokit google/go-github octocrab org.kohsuke.github",
    "google-cloud": "google.cloud @google-cloud cloud.google.com com.google.cloud",
    "kafka": "kafka aiokafka confluent_kafka kafkajs segmentio/kafka-go IBM/sarama rdkafka"
    " org.apache.kafka org.springframework.kafka",
    "memcached": "pymemcache pylibmc memcached bradfitz/gomemcache",
    "mongodb": "pymongo motor mongoengine mongodb mongoose go.mongodb.org com.mongodb"
    " org.springframework.data.mongodb",
    "mysql": "pymysql MySQLdb aiomysql mysql mysql2 go-sql-driver/mysql gorm.io/driver/mysql"
    " com.mysql",
    "nats": "nats nats-io io.nats async_nats",
    "openai": "openai com.openai sashabaranov/go-openai async_openai",
    "paypal": "paypalrestsdk @paypal com.paypal",
    "postgresql": "psycopg psycopg2 asyncpg pg postgres lib/pq jackc/pgx gorm.io/driver/postgres"
    " tokio_postgres org.postgresql",
    "rabbitmq": "pika aio_pika amqplib rabbitmq streadway/amqp lapin com.rabbitmq"
    " org.springframework.amqp",
    "redis": "redis aioredis ioredis go-redis gomodule/redigo io.lettuce"
    " org.springframework.data.redis",
    "sendgrid": "sendgrid @sendgrid com.sendgrid",
    "sentry": "sentry_sdk @sentry getsentry sentry io.sentry",
    "slack": "slack_sdk slack_bolt @slack slack-go com.slack",
    "smtp": "smtplib aiosmtplib flask_mail nodemailer net/smtp lettre jakarta.mail javax.mail",
    "stripe": "stripe @stripe com.stripe",
    "twilio": "twilio com.twilio",
}
"""Each system, with what the imports of its client libraries start with."""

_SYSTEM_OF = {client: name for name, clients in SYSTEMS.items() for client in clients.split()}


@cache
def system_of(module: str) -> str | None:
    module = module.removeprefix("github.com/")
    starts = (module[: end.start()] for end in re.finditer(r"[./:]|$", module))
    return next(filter(None, map(_SYSTEM_OF.get, starts)), None)


def read(source: Source) -> Iterator[Outside]:
    """A system is used where its library is imported, and wherever a name from it is."""
    systems = {}
    for one in source.facts.imports:
        if system := system_of(one.module):
            systems[one.alias.partition(".")[0]] = system
            yield Outside(one.line, system)
    for reference in source.facts.references if systems else ():
        if system := systems.get(reference.name.partition(".")[0]):
            yield Outside(reference.line, system)


FRAMEWORKS = (Framework(read, [language.name for language in languages()]),)
