"""Settings, from the environment."""

import os
import re
from pathlib import Path

import msgspec
from msgspec import Struct

from api.home import home_folder
from domain.errors import Invalid
from domain.identity import DEFAULT
from domain.limits import Limits, setting_of


class Settings(Struct, frozen=True):
    home: Path
    limits: Limits = Limits()
    org: str = DEFAULT
    database_url: str | None = None
    server: str | None = None
    token: str | None = None
    model: str | None = None
    model_url: str | None = None
    model_key: str | None = None
    evidence_key: str | None = None
    console_hosts: tuple[str, ...] = ()


def read_settings() -> Settings:
    environment = os.environ
    names = ("database_url", "server", "token", "model", "model_url", "model_key", "evidence_key")
    given = {name: environment.get(f"SATCHEL_{name.upper()}", "").strip() or None for name in names}
    if given["model"] and not re.fullmatch(r"(openai|anthropic|local):\S+", given["model"]):
        raise Invalid("SATCHEL_MODEL must be openai:NAME, anthropic:NAME or local:NAME.")
    return Settings(
        home=Path(home_folder()),
        org=environment.get("SATCHEL_ORG", "").strip() or DEFAULT,
        limits=read_limits(),
        console_hosts=tuple(environment.get("SATCHEL_CONSOLE_HOSTS", "").replace(",", " ").split()),
        **given,
    )


def read_limits() -> Limits:
    given = {}
    for limit in Limits.__struct_fields__:
        if value := os.environ.get(setting_of(limit), "").strip():
            if not (value.isdecimal() and int(value)):
                raise Invalid(
                    f"{setting_of(limit)} is {value!r}. It must be a whole number above 0."
                )
            given[limit] = int(value)
    return msgspec.convert(given, Limits)
