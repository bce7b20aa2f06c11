"""A hold that ends unless it is renewed."""

from datetime import datetime, timedelta

from msgspec import Struct

CLOCK_SKEW = timedelta(minutes=1)
"""How far apart two clocks may be before one of them is taken to be wrong."""


class Lease(Struct, frozen=True):
    seconds: float
    renewed_at: datetime

    @property
    def expires_at(self) -> datetime:
        return self.renewed_at + timedelta(seconds=self.seconds)

    def holds(self, now: datetime) -> bool:
        """Whether it is in force. A renewal dated far in the future counts as run out."""
        allowance = max(CLOCK_SKEW, timedelta(seconds=self.seconds))
        return self.renewed_at - allowance <= now < self.expires_at
