"""A PostgreSQL store as format 1 laid it out, with the rows of that format's sample."""

import gzip
import json
from base64 import b64decode
from pathlib import Path

import psycopg

ROW = "organization TEXT, workspace TEXT, position BIGINT"
TABLES = f"""
    CREATE TABLE store (format BIGINT NOT NULL);
    INSERT INTO store VALUES (1);
    CREATE TABLE events (
        notification_id BIGINT PRIMARY KEY,
        originator_id TEXT NOT NULL, originator_version BIGINT NOT NULL,
        topic TEXT NOT NULL, state BYTEA NOT NULL, organization TEXT NOT NULL, hash TEXT NOT NULL,
        UNIQUE (originator_id, originator_version));
    CREATE INDEX events_chain ON events (organization, notification_id);
    CREATE INDEX events_stream ON events (originator_id, notification_id);
    CREATE TABLE blobs (
        organization TEXT NOT NULL, workspace TEXT NOT NULL, hash TEXT NOT NULL, parent TEXT,
        body BYTEA, PRIMARY KEY (organization, workspace, hash));
    CREATE TABLE outcomes (
        key TEXT PRIMARY KEY, request TEXT NOT NULL,
        read_position BIGINT NOT NULL, write_position BIGINT NOT NULL, time TEXT NOT NULL);
    CREATE TABLE relays (
        topic TEXT PRIMARY KEY, position BIGINT NOT NULL,
        holder TEXT NOT NULL, until TEXT NOT NULL);
    INSERT INTO relays VALUES ('satchel.events', 7, 'relay', '2026-03-10T12:00:00+00:00');
    CREATE TABLE cursors (
        model TEXT PRIMARY KEY, layout TEXT NOT NULL, position BIGINT NOT NULL, hash TEXT);
    CREATE TABLE maps ({ROW}, repository TEXT, ref TEXT, version TEXT, until BIGINT);
    CREATE TABLE roots ({ROW}, kind TEXT, id TEXT);
    CREATE TABLE entities (
        {ROW}, kind TEXT, id TEXT, version BIGINT, parent TEXT, body TEXT, category TEXT,
        seconds BIGINT, text TEXT, facts TEXT, until BIGINT, author TEXT, created BIGINT);
    CREATE TABLE runs (
        {ROW}, id TEXT, card TEXT, station TEXT, workflow TEXT, factory TEXT,
        ending TEXT, until BIGINT);
    CREATE TABLE selections (
        {ROW}, id TEXT, run TEXT, stream TEXT, event TEXT, time TEXT, deleted BIGINT);
    CREATE TABLE deliveries (
        {ROW}, citation TEXT, run TEXT, agent TEXT, role TEXT, selection TEXT, choice TEXT);
    CREATE TABLE readers (
        {ROW}, kind TEXT, id TEXT, revision TEXT, run TEXT, agent TEXT, role TEXT);
    CREATE TABLE makers ({ROW}, kind TEXT, key TEXT, run TEXT, made TEXT);
"""


def fill_as_format_1(url, afterwards="SELECT 1"):
    export = gzip.decompress((Path(__file__).parent / "1/export.jsonl.gz").read_bytes())
    with psycopg.connect(url) as connection:
        connection.execute(TABLES)
        for kind, *row in map(json.loads, export.splitlines()[1:-1]):
            if kind != "outcome":
                row[4] = row[4] and b64decode(row[4])
            connection.execute(f"INSERT INTO {kind}s VALUES ({', '.join(['%s'] * len(row))})", row)
        connection.execute(afterwards)
