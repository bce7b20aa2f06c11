import re

import typer.main

from api.cli.main import application


def test_help_lists_every_command_once_under_those_who_need_it(satchel):
    printed = satchel("--help").stdout

    sections = re.findall(r"^For (.*):\n((?:  .*\n)+)", printed, re.MULTILINE)
    groups = {who: re.findall(r"^  (\S+)  +\S", rows, re.MULTILINE) for who, rows in sections}

    assert list(groups) == ["a developer", "a platform team", "an auditor"]
    listed = [name for names in groups.values() for name in names]
    assert sorted(listed) == sorted(typer.main.get_command(application()).commands)
    assert [names[0] for names in groups.values()] == ["init", "serve", "runs"]
    assert printed.isascii()
