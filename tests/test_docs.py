"""Runs the examples in the README and in docs/, and checks what they print.

| A block of              | Is                                                                  |
|-------------------------|---------------------------------------------------------------------|
| `sh`                    | run, one `graphrec` command a line                                  |
| `python`, `cypher`      | run whole                                                           |
| `http`                  | sent to a server, if its output is shown                            |
| `output`                | what the block before it must print, where `...` stands for any text |
| anything with `title=`  | written to a file of that name                                      |
| `console`               | too slow or endless to run, so its commands are only parsed         |

A page's examples start from MovieLens 100K and must leave it as it was, unless FIXTURES says otherwise.
"""

import io
import re
import shlex
from contextlib import ExitStack, redirect_stdout
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import click
import pytest

from graphrec.cli import main
from tests.servers import ServedGraph, run
from tests.web.site import eventually, running_site

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
BLOCK = re.compile(r"^```(\w+)(?: title=(\S+))?\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FIXTURES = {
    "<!-- The examples start from an empty graph. -->": "empty",
    "<!-- The examples start in a new home. -->": "new_home",
}
DATA_SETS = re.compile(r"ml-100k|ml-latest-small|imdb-subset")
DOWNLOAD, INSTEAD_OF_DOWNLOAD = "movielens --variant small", "movielens ml-latest-small"
LONG_DECIMAL = r"(\d+\.\d{4,})"


class Example(NamedTuple):
    language: str
    file: str
    text: str
    output: str | None


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def blocks_of(page):
    return BLOCK.findall(page.read_text(encoding="utf-8").replace(DOWNLOAD, INSTEAD_OF_DOWNLOAD))


def examples_of(page):
    examples = []
    for (language, file, text), (following, _, shown) in pairwise([*blocks_of(page), ("", "", "")]):
        output = shown if following == "output" else None
        if file or language in ("sh", "python", "cypher") or (language == "http" and output):
            examples.append(Example(language, file, text, output))
        else:
            assert output is None, f"{name_of(page)} shows the output of a block that is not run:\n{text}"
    return examples


def is_shown_in(shown, printed):
    """Whether `shown` is an unbroken run of the printed lines, whatever the spacing.

    A long decimal may be off by one in its fourth place, as it can be on another processor.
    """
    pattern, numbers = "", []
    for piece in re.split(rf"(\.\.\.)|{LONG_DECIMAL}|\s+", shown):
        if piece == "...":
            pattern += ".*?"
        elif piece and re.fullmatch(LONG_DECIMAL, piece):
            pattern += r"\s*(\d+\.\d+)"
            numbers.append(float(piece))
        elif piece:
            pattern += r"\s*" + re.escape(piece)
    found = re.search(rf"^{pattern} *$", printed, re.MULTILINE | re.DOTALL)
    return bool(found) and list(map(float, found.groups())) == pytest.approx(numbers, abs=1.5e-4)


class Reader:
    """Follows one page. Each method runs a kind of block, and returns what it printed."""

    def __init__(self, graph, stack):
        self.graph, self.stack, self.variables, self.site = graph, stack, {}, None

    def sh(self, text):
        printed = ""
        for line in text.splitlines():
            command, _, target = line.removeprefix("graphrec ").partition("#")[0].partition(" > ")
            result = run(command)
            printed += result.output
            if target:
                Path(target.strip()).write_text(result.stdout, encoding="utf-8")
        return printed

    def python(self, text):
        with redirect_stdout(io.StringIO()) as printed:
            exec(text, self.variables)
        return printed.getvalue()

    def cypher(self, text):
        return run("query", text).stdout

    def http(self, text):
        if not self.site:
            self.site = self.stack.enter_context(running_site(self.graph))
            eventually(lambda: self.site.get("/api/health/ready"))
        for request in text.split("\n\n"):
            line, _, content = request.partition("\n")
            answer = self.site.request(
                *line.split(), content=content, headers={"content-type": "application/json"}
            )
            assert answer.is_success, f"{line}: {answer.text}"
        return answer.text


@pytest.fixture
def new_home(tmp_path):
    """For a large load, which is quicker before Neo4j has started, and slow to clear from a shared graph."""
    with ServedGraph(tmp_path / "home") as graph:
        yield graph
        graph.stop()


@pytest.mark.slow
@pytest.mark.usefixtures("no_grace")
@pytest.mark.parametrize("page", [page for page in PAGES if examples_of(page)], ids=name_of)
def test_a_pages_examples_print_what_it_shows(page, request, real_data, tmp_path, monkeypatch):
    examples = examples_of(page)
    monkeypatch.chdir(tmp_path)
    for name in {name for example in examples for name in DATA_SETS.findall(example.text)}:
        Path(name).symlink_to(real_data(name))
    first_line = page.read_text(encoding="utf-8").partition("\n")[0]
    graph = request.getfixturevalue(FIXTURES.get(first_line, "ml100k"))
    monkeypatch.setenv("GRAPHREC_HOME", str(graph.home))
    wrong = []
    with ExitStack() as stack:
        reader = Reader(graph, stack)
        for language, file, text, output in examples:
            if file:
                Path(file).write_text(text, encoding="utf-8")
                continue
            printed = getattr(reader, language)(text)
            if output and not is_shown_in(output, printed):
                wrong.append(f"{text}\nis shown to print\n\n{output}\nbut printed\n\n{printed}")
    # A page is followed to its end even so, because its last examples tidy up the shared graph.
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize(
    ("shown", "is_right"),
    [
        ("1 Fargo 0.0586\n2 Dave 0.0412", True),
        ("rank title score\n...\n3 Babe 0.0301", True),
        ("1 Fargo 0.0596", False),
        ("1 Fargo", False),
        ("2 Dave 0.0412\n1 Fargo 0.0586", False),
        ("1 Fargo 0.0586\n3 Babe 0.0300", False),
    ],
)
def test_a_wrong_number_or_order_or_a_missing_row_is_noticed(shown, is_right):
    printed = "rank  title   score\n   1  Fargo  0.0586\n   2  Dave   0.0412\n   3  Babe   0.0300\n"
    assert is_shown_in(shown, printed) == is_right


@pytest.mark.parametrize("page", PAGES, ids=name_of)
def test_links_lead_to_files(page):
    links = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []


def commands_in(text):
    return re.findall(r"^ *graphrec (.+)", text, re.MULTILINE)


def parse(line):
    """Raises click's error for an unknown command or option."""
    command, words = main, shlex.split(line.partition(" > ")[0], comments=True)
    while isinstance(command, click.Group):
        _, (name, *words), _ = command.make_parser(click.Context(command)).parse_args(words)
        command = command.commands[name]
    command.make_parser(click.Context(command)).parse_args(words)


def test_the_commands_that_are_not_run_parse():
    shown = [text for page in PAGES for language, _, text in blocks_of(page) if language == "console"]
    lines = commands_in("".join(shown))
    assert lines
    for line in lines:
        parse(line)


def all_commands(command=main, path=()):
    yield path
    for name, child in getattr(command, "commands", {}).items():
        yield from all_commands(child, (*path, name))


@pytest.mark.parametrize("path", list(all_commands()), ids=" ".join)
def test_every_help_has_an_example_that_parses(path):
    examples = commands_in(run("", *path, "--help").stdout.partition("Example")[2])
    assert examples
    for example in examples:
        parse(example)
