"""The ways in which Satchel says no. A message names the cause and, if there is one, the cure."""


class Refusal(Exception):
    """A request that was understood and not carried out."""


class Invalid(Refusal):
    """The request can never succeed as it is written."""


class Conflict(Refusal):
    """The request is at odds with what has happened so far."""


class Unavailable(Refusal):
    """The store or a file cannot be used right now."""


class Unauthenticated(Refusal):
    """Nobody is known to be calling."""


class Forbidden(Refusal):
    """The caller's role does not allow this, whatever it is done to."""


class Outdated(Conflict):
    """The request was made on a condition that does not hold."""


class Gone(Refusal):
    """It was there, and has been taken away for good."""


class NotFound(Refusal):
    def __init__(self, kind: str, name: str, cure: str = "") -> None:
        super().__init__(f"There is no {kind} {name!r}. {cure}".rstrip())


class Erased(Gone):
    def __init__(self, blob: str) -> None:
        super().__init__(f"This text has been erased from the store (blob {blob[:12]}).")


class PastLimit(Invalid):
    """The request is more than a setting allows."""


class TooLarge(PastLimit):
    def __init__(self, what: str, size: int, unit: str, limit: int, setting: str) -> None:
        super().__init__(f"{what} has {size:,} {unit}, over the limit of {limit:,} ({setting}).")


class TookTooLong(PastLimit):
    def __init__(self, seconds: int) -> None:
        super().__init__(
            f"The request held the writer lock for over {seconds:,} s (SATCHEL_MAX_LOCK_SECONDS), "
            "and was rolled back. Send it in smaller parts."
        )
