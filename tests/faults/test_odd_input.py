"""Through the commands: input past a limit, and text that looks like code."""

import csv
import gzip
import io
import json
import re
import zipfile
from itertools import combinations

import pytest

from graphrec_loader.tables.cells import unescape_cell
from tests.faults.limited import errors_under, limits

TEXTS = [
    "=HYPERLINK(1)",
    "@SUM(1+1)",
    "+1+cmd|x",
    "</script><script>alert(1)</script>",
    '"><img src=x onerror=alert(1)>',
    "'}) DETACH DELETE n //",
    "`\\u0060 $n {x} %s",
    "a,b;\x1b[2Jc",
    "$\\frac{$",
]
USERS = [f"{text} u{copy}" for text in TEXTS for copy in range(2)]
MOVIES = [f"{text} m{copy}" for text in TEXTS for copy in range(2)]
CAPPED = limits(DATA=2_000_000_000, CPU=90)


def write_csv(path, *rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


@pytest.fixture(scope="module")
def graph(scratch, tmp_path_factory):
    """Every id, title, genre and tag is awkward."""
    folder = tmp_path_factory.mktemp("awkward")
    pairs = [(u, m) for i, u in enumerate(USERS) for j, m in enumerate(MOVIES) if (i + j) % 2 == 0 and i != j]
    write_csv(
        folder / "ratings.csv", ["userId", "movieId", "rating", "timestamp"], *([*p, 5, 9] for p in pairs)
    )
    write_csv(
        folder / "tags.csv", ["userId", "movieId", "tag", "timestamp"], *([u, m, u, 9] for u, m in pairs)
    )
    movies = ([movie, f"{movie} title (1999)", TEXTS[3 + place % 2]] for place, movie in enumerate(MOVIES))
    write_csv(folder / "movies.csv", ["movieId", "title", "genres"], *movies)
    scratch.clear()
    scratch.command("load movielens", folder)
    scratch.command("build similarity --neighbours 5")
    scratch.command("communities --k 3")
    return scratch


@pytest.mark.parametrize(
    "line",
    [
        ["recommend", "--all"],
        ["recommend", "--user", USERS[10], "--method", "community"],
        ["recommend", "--like", f"id:{MOVIES[0]}", "--method", "content"],
        ["similar", f"id:{MOVIES[10]}"],
        ["search", "title"],
        ["history", "--user", USERS[0]],
        ["rate", "--user", USERS[1], f"id:{MOVIES[1]}", 4],
        ["communities", "--k", 3],
        ["sna"],
        ["query", "MATCH (tag:Tag) RETURN tag.name AS `=name` ORDER BY tag.name"],
    ],
    ids=lambda line: line[0],
)
def test_text_stays_text_in_every_format(graph, line, monkeypatch):
    monkeypatch.setattr("graphrec.store.builds.GRACE_SECONDS", 0)
    table, as_csv, as_json = (graph.command("", *line, "--format", f) for f in ("table", "csv", "json"))
    assert "\x1b" not in table.output
    rows, (header, *cells) = json.loads(as_json.stdout), csv.reader(io.StringIO(as_csv.stdout))
    texts = [
        (row[unescape_cell(name)], cell)
        for row, row_cells in zip(rows, cells, strict=True)
        for name, cell in zip(header, row_cells, strict=True)
        if isinstance(row[unescape_cell(name)], str)
    ]
    assert any(awkward in text for text, _ in texts for awkward in TEXTS)
    assert all(unescape_cell(cell) == text and not re.match("[=+@-]", cell) for text, cell in texts)


def test_text_stays_text_in_the_graph_exports_and_the_report(graph, tmp_path):
    assert sorted(graph.query("MATCH (u:User) RETURN u.userId AS id")["id"]) == sorted(USERS)
    for what in ("ratings", "movies", "groupings", "similarity"):
        graph.command("export", what, tmp_path / f"{what}.csv")
        with (tmp_path / f"{what}.csv").open(encoding="utf-8", newline="") as file:
            cells = [cell for row in csv.reader(file) for cell in row]
        assert any(cell.startswith("'=HYPERLINK") for cell in cells)
        assert not any(re.match("[=+@]", cell) for cell in cells)
    graph.command("report", tmp_path / "report.html")
    page = (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;alert" in page
    assert "<script>alert" not in page
    assert "<img src=x" not in page


def test_input_past_a_limit_is_refused_in_little_memory_and_time(graph, tmp_path):
    (tmp_path / "bomb.csv.gz").write_bytes(
        gzip.compress(b"user,item\n") + gzip.compress(b"1,2\n" * 2_500_000) * 400
    )
    (tmp_path / "line.csv.gz").write_bytes(gzip.compress(b"x" * 10_000_000) * 400)
    header = gzip.compress(b'{"graphrecBackup":1,"metadata":null,"schema":{}}\n')
    (tmp_path / "backup").write_bytes(header + (tmp_path / "line.csv.gz").read_bytes())
    (tmp_path / "ids.txt").write_text("".join(f"{number}\n" for number in range(1_000_001)))
    expected = {
        "expands to over": ["load", "ratings", tmp_path / "bomb.csv.gz", "--merge"],
        "1,000,000 characters": ["load", "history", tmp_path / "line.csv.gz"],
        "64,000,000 bytes": ["db", "restore", tmp_path / "backup"],
        "limit of 100,000": ["recommend", "--user", USERS[0], "-n", "1000000000"],
        "1,000,000 ids": ["recommend", "--user", USERS[0], "--allow", tmp_path / "ids.txt"],
    }
    before = graph.contents()
    errors = errors_under(CAPPED, graph.home, *expected.values())
    for message, error in zip(expected, errors, strict=True):
        assert message in error
    assert graph.contents() == before


def test_too_many_cliques_are_refused_in_little_memory_and_time(tmp_path):
    # Twenty triples, joined to all but their own, have 3 ** 20 maximal cliques.
    write_csv(tmp_path / "edges.csv", *((a, b) for a, b in combinations(range(60), 2) if a // 3 != b // 3))
    line = ["communities", "--k", "5", "--method", "cliques", "--edges", tmp_path / "edges.csv"]
    assert "too many cliques" in errors_under(CAPPED, None, line)[0]


def test_an_archive_writes_nothing(graph, tmp_path):
    inside = tmp_path / "inside"
    inside.mkdir()
    with zipfile.ZipFile(inside / "export.zip", "w") as archive:
        archive.writestr("../ratings.csv", "Date,Name,Year,Letterboxd URI,Rating\n2020-01-01,Heat,1995,,4\n")
        archive.writestr(str(tmp_path / "watched.csv"), "Date,Name,Year,Letterboxd URI\n")
    assert "Heat" in graph.command("load history", inside / "export.zip").stdout
    assert sorted(tmp_path.rglob("*")) == [inside, inside / "export.zip"]
