"""A script with only a `#!` line is read as the same text with an extension would be."""

import pytest

from domain.text.interpreters import INTERPRETERS, script_extension
from domain.text.paths import Purpose
from domain.text.secrets import mask
from infrastructure.languages import language_of, languages
from tests.maps.support import Mapped

ROTATE = "#!/usr/bin/env python3\ndef rotate_logs(folder):\n    return sorted(folder)\n"


@pytest.mark.parametrize(
    ("line", "extension"),
    [
        ("#!/usr/bin/python3.12 -u", ".py"),
        ("#! /usr/bin/env  python3\r", ".py"),
        ("#!/usr/bin/env -S uv run --script", ".py"),
        ("#!/usr/bin/env -S poetry run python", ".py"),
        ("#!/usr/bin/env -S NODE_ENV=test node --trace-warnings", ".js"),
        ("#!/usr/bin/env -S deno run --allow-net", ".ts"),
        ("#!/usr/bin/env bun", ".ts"),
        ("#!/usr/bin/env\truby", ".rb"),
        ("#!/usr/bin/lua5.4", ".lua"),
        ("#!/bin/sh -e", ".sh"),
        ("#!/usr/bin/make -f", ""),
        ("#![cfg(feature = python )]", ""),
        ("Run it with\n#!/bin/sh", ""),
    ],
)
def test_the_first_line_names_the_language(line, extension):
    assert script_extension(f"{line}\npython\n") == extension


@pytest.mark.parametrize("extension", INTERPRETERS)
def test_an_interpreter_is_read_as_its_extension_is(extension):
    named = language_of(f"run{extension}", "")
    run = [language_of("run", f"#!/bin/{name}\n") for name in INTERPRETERS[extension]]

    assert all(one is named for one in run)


def test_every_interpreter_of_a_language_is_known_to_masking():
    named = {name for one in languages() for name in one.interpreters}

    assert named <= {name for names in INTERPRETERS.values() for name in names}


@pytest.mark.parametrize(
    ("text", "extension"),
    [
        ("#!/usr/bin/env python\napi_key = settings_v2\nsecret = 'tr0ub4dor&3x'\n", ".py"),
        ("#!/bin/bash\nlocal password=swordfish\nexport API_SECRET=correcthorse\n", ".sh"),
    ],
)
def test_a_script_is_masked_as_with_its_extension(text, extension):
    assert mask(text, "bin/run") == mask(text, f"bin/run{extension}") != text
    assert mask(text, "bin/run") != mask(text)


def test_an_extension_outranks_the_first_line_in_masking():
    assert "horse" not in mask("#!/usr/bin/env python\npassword: correcthorse\n", "play.yml")


def test_a_script_is_source_or_a_test_by_its_folder(store, repo):
    test = "#!/usr/bin/python\ndef test_rotating(): ...\n"
    perl = "#!/usr/bin/perl\nprint 1;\n"
    repo.write({"bin/rotate": ROTATE, "bin/install": perl, "tests/run": test, "bin/list": "a"})

    def purposes():
        corpus = store.corpus(repo)
        files = sorted(set(corpus.nodes.file.tolist()))
        return {corpus.describe(file).path: corpus.nodes.purpose[file] for file in files}

    assert Mapped(store, repo).symbols["tests/run::test_rotating"].kind == "test"
    assert purposes().items() >= {
        ("bin/rotate", Purpose.SOURCE),
        ("bin/install", Purpose.SOURCE),
        ("tests/run", Purpose.TEST),
        ("bin/list", Purpose.OTHER),
    }
    repo.write({"bin/list": ROTATE, "bin/rotate": "a"})
    assert purposes().items() >= {
        ("bin/install", Purpose.SOURCE),
        ("bin/list", Purpose.SOURCE),
        ("bin/rotate", Purpose.OTHER),
    }
