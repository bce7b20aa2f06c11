"""An option whose value may be left out, which Typer does not offer."""

from typing import Any

from typer.core import TyperCommand

_OPTIONAL = ("--changes",)


class WithOptionalValues(TyperCommand):
    """Such an option gets the empty value when it comes last, or before another option."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        end = args.index("--") if "--" in args else len(args)
        filled = [
            f"{word}=" if at < end and word in _OPTIONAL and following.startswith("-") else word
            for at, (word, following) in enumerate(zip(args, [*args[1:], "-"], strict=False))
        ]
        return super().parse_args(ctx, filled)
