"""Streaming the log to Kafka."""
