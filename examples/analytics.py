"""Load the relay's topic into DuckDB, and say how runs end and what they cost.

    pip install duckdb
    python examples/analytics.py localhost:9092 satchel.events runs.duckdb

Delivery is at least once. An event's position is the table's key, so a repeat changes nothing.
"""

import json
import sys

import duckdb
from kafka import KafkaConsumer

QUIET_MILLISECONDS = 3000

TABLES = """
CREATE TABLE IF NOT EXISTS events (position BIGINT PRIMARY KEY, event JSON);
CREATE OR REPLACE VIEW runs AS
SELECT event->>'source' AS workspace, event->>'subject' AS run,
    max(event->>'$.data.station') AS station,
    coalesce(max(event->>'$.data.status'), 'running') AS status,
    coalesce(sum((event->>'$.data.input_tokens')::BIGINT), 0) AS input_tokens
FROM events WHERE starts_with(event->>'subject', 'run/') GROUP BY ALL;
"""
REPORT = "SELECT station, status, count(*), sum(input_tokens) FROM runs GROUP BY ALL ORDER BY ALL"


def main(servers: str, topic: str, file: str) -> None:
    database = duckdb.connect(file)
    database.execute(TABLES)
    consumer = KafkaConsumer(
        topic,
        bootstrap_servers=servers,
        group_id=f"analytics-{topic}",
        auto_offset_reset="earliest",
        enable_auto_commit=False,
    )
    while (batches := consumer.poll(QUIET_MILLISECONDS)) or not consumer.assignment():
        if texts := [record.value.decode() for records in batches.values() for record in records]:
            rows = [(json.loads(text)["position"], text) for text in texts]
            database.executemany("INSERT OR IGNORE INTO events VALUES (?, ?)", rows)
            consumer.commit()  # only once they are stored
    consumer.close()
    for row in database.execute(REPORT).fetchall():
        print(*row, sep="\t")


if __name__ == "__main__":
    main(*sys.argv[1:])
