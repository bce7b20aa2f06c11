"""Running out of file descriptors."""

import errno

from domain.errors import Unavailable


class OutOfDescriptors(Unavailable):
    def __init__(self) -> None:
        super().__init__(
            "Satchel has run out of file descriptors. Try again, or raise the limit (ulimit -n)."
        )


def is_exhaustion(error: BaseException) -> bool:
    return isinstance(error, OSError) and error.errno in (errno.EMFILE, errno.ENFILE)


def refuse_if_exhausted(error: BaseException) -> None:
    if is_exhaustion(error):
        raise OutOfDescriptors from error
