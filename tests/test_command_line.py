"""What holds for every command, and needs no database."""

import json
import subprocess
import sys

import click
import pandas as pd
import pytest

from graphrec.cli import main
from graphrec.cli.output import show
from tests.servers import run


def single_valued_options(command=main, path=""):
    for option in command.params:
        if isinstance(option, click.Option) and not (option.is_flag or option.multiple):
            yield f"{path} {option.opts[0]}", option.opts[-1]
    for name, subcommand in getattr(command, "commands", {}).items():
        yield from single_valued_options(subcommand, f"{path} {name}")


def test_no_option_takes_two_values_or_an_empty_one():
    options = list(single_valued_options())
    assert (" explain --user", "--user") in options and (" db reset --home", "--home") in options
    for line, other_name in options:
        assert "given twice" in run(f"{line} 1 {other_name} 2", fails=True).stderr
        assert "empty value" in run(line, "", fails=True).stderr


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("--home a status --home b", "--home takes one value"),
        ("query 'RETURN $a' --param a=1 --param a=2", '"a" was given twice'),
        ("query --write", "go with a query"),
        ("recommend --all --age 0", "does not go with --age"),
        ("--home a reproduce knn", "does not go with --home"),
        ("communities --edges a.txt --adopt", "does not go with --adopt"),
        ("communities --k 3-5 --name x", "takes no --name"),
        ("communities --name ' '", "1 to 200 characters"),
        ("evaluate --known 0", "goes with --split new-users"),
        ("evaluate --test a.csv --share 0.2", "does not go with --split or --share"),
        ("export ratings --overwrite", "goes with a FILE"),
    ],
)
def test_no_argument_is_ignored(line, message):
    assert message in run(line, fails=True).stderr


def test_communities_of_an_edge_file_wait_for_no_library_that_they_do_not_need(tmp_path):
    (tmp_path / "edges.txt").write_text("a b\nb c\nc a\nc d\n")
    words = ["communities", "--k", "3", "--format", "json", "--edges", str(tmp_path / "edges.txt")]
    # This run leaves the compiled kernels on disk.
    result = run("", *words)
    assert json.loads(result.stdout)[0]["members"] == ["a", "b", "c"]
    assert "1 community covers 75% of 4 nodes." in result.stderr
    line = [sys.executable, "-X", "importtime", "-m", "graphrec", *words]
    imports = subprocess.run(line, check=True, capture_output=True, text=True).stderr.split()
    assert "numba" in imports and {"pandas", "neo4j", "scipy.linalg"}.isdisjoint(imports)


@pytest.mark.parametrize("output_format", ["table", "csv", "json"])
def test_no_control_character_reaches_a_terminal(output_format, capsys, monkeypatch):
    text = "a\x1b[2J\x9b2J\x07\r\x7f"
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    show(pd.DataFrame({text: [text], "list": [[text]]}), output_format)
    printed = capsys.readouterr().out
    assert printed.replace("\n", "").isprintable()
    if output_format == "json":
        assert json.loads(printed) == [{text: text, "list": [text]}]


def test_a_long_table_has_one_header_and_every_row(capsys):
    show(pd.DataFrame({"n": range(50_002)}))
    assert capsys.readouterr().out.split() == ["n", *map(str, range(50_002))]
