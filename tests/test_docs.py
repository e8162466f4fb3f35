"""Runs the examples in the README, in docs/ and in every --help.

In `sh` blocks, each line that starts with `graphrec` is run; `python` and `cypher` blocks run whole; and a
block with `title=NAME` becomes a file. `console` and `text` blocks are only shown.
"""

import re
import shlex
from pathlib import Path

import click
import pytest

from graphrec.cli import main
from tests.conftest import DATA
from tests.servers import run

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: title=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FROM_EMPTY = "<!-- examples start from an empty graph -->"


def examples_of(page):
    blocks = BLOCK.findall(page.read_text(encoding="utf-8"))
    return [block for block in blocks if block[1] or block[0] in ("sh", "python", "cypher")]


def run_shell_lines(text):
    for line in text.replace("\\\n", " ").splitlines():
        if line.startswith("graphrec "):
            words = shlex.split(line, comments=True)[1:]
            target = words[-1] if words[-2:-1] == [">"] else None
            result = run("", *(words[:-2] if target else words))
            if target:
                Path(target).write_text(result.stdout, encoding="utf-8")


@pytest.mark.usefixtures("no_grace")
@pytest.mark.parametrize("page", [page for page in PAGES if examples_of(page)], ids=lambda page: page.name)
def test_a_pages_examples_run(page, request, real_data, tmp_path, monkeypatch):
    real_data("ml-100k")
    graph = request.getfixturevalue("empty" if FROM_EMPTY in page.read_text(encoding="utf-8") else "ml100k")
    graph.start()
    monkeypatch.setenv("GRAPHREC_HOME", str(graph.home))
    monkeypatch.chdir(tmp_path)
    for folder in DATA.iterdir():
        Path(folder.name).symlink_to(folder)
    variables = {}
    for language, name, text in examples_of(page):
        if name:
            Path(name).write_text(text, encoding="utf-8")
        elif language == "python":
            exec(compile(text, page.name, "exec"), variables)
        elif language == "cypher":
            assert len(graph.query(text)), text
        else:
            run_shell_lines(text)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def all_commands(command=main, path=()):
    yield path, command
    for name, child in getattr(command, "commands", {}).items():
        yield from all_commands(child, (*path, name))


@pytest.mark.parametrize("path", [path for path, _ in all_commands()], ids=" ".join)
def test_every_help_has_an_example_that_parses(path):
    examples = re.findall(
        r"^ +graphrec (.+)", run("", *path, "--help").stdout.partition("Example")[2], re.MULTILINE
    )
    assert examples
    for example in examples:
        command, words = main, shlex.split(example.partition(" > ")[0], comments=True)
        while isinstance(command, click.Group):
            command = command.commands[words.pop(0)]
        command.make_parser(click.Context(command)).parse_args(words)


def test_the_command_reference_names_every_command():
    reference = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8")
    leaves = [" ".join(path) for path, command in all_commands() if not isinstance(command, click.Group)]
    assert [name for name in leaves if f"`{name}" not in reference] == []
