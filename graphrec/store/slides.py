"""The queries on the slides of the Browser guide.

A slide holds no scoring of its own. It starts with values to edit, calls a shipped file, and returns that
file's rows in a form for reading: named, rounded, and with a sentence where there would be no rows.
Every word here is fixed when the server starts. Nothing from the graph or from a user goes into the text.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from textwrap import indent
from typing import Any

from graphrec.store.queries import Query, shipped, shipped_queries

ROWS, DRAWN_PATHS = 10, 4
_FRACTION = re.compile(r"score|share|weight|similarity|density|degree|closeness|betweenness", re.IGNORECASE)
_COMMANDS = {
    "content": "graphrec build content",
    "about": "graphrec build about",
    "similarity": "graphrec communities",
    "sna": "graphrec sna",
}
"""What builds a missing part, where `graphrec build` does not."""

_ROWS_FROM_IDS = f"""OPTIONAL MATCH (movie:Movie) WHERE movie.movieId IN movieIds
WITH movie.movieId AS movieId, movie.title AS title, movie.year AS year, size(movieIds) AS matches
ORDER BY coalesce(movie.popularity, 0) DESC, movieId LIMIT {ROWS}"""


@dataclass(frozen=True)
class Subject:
    """What a slide is about, and how its query gets there from the `fields` that a reader can edit.

    `lookup` is the Cypher that finds it and `name` an expression for what to call it. `values` has an
    expression for each parameter of the file, and `problems` a message for each condition that spoils it.
    """

    fields: dict[str, Any] = field(default_factory=dict)
    lookup: str = ""
    name: str | None = None
    values: dict[str, str] = field(default_factory=dict)
    problems: dict[str, str] = field(default_factory=dict)

    def __add__(self, other: Subject) -> Subject:
        return Subject(
            self.fields | other.fields,
            "\n".join(filter(None, [self.lookup, other.lookup])),
            " + ', ' + ".join(filter(None, [self.name, other.name])) or None,
            self.values | other.values,
            self.problems | other.problems,
        )


@dataclass(frozen=True)
class Slide:
    """`body` is the query after its first line, which gives each of the `fields` its value."""

    title: str
    text: str
    fields: dict[str, Any]
    body: str


def tour() -> list[Slide]:
    """The slides for a first visit, in order."""
    two_films = _film("firstFilm", "Toy Story") + _film("secondFilm", "Aladdin")
    liked = "{ratings: [found IN [firstFilmFound, secondFilmFound] | found {.movieId, rating: 5}]}"
    return [
        _slide("find_movies", "Find a film", "Type some words of its title."),
        _slide(
            "recommend_items",
            "Two films I like",
            "What to watch next, from two titles. Nothing is stored.",
            two_films + Subject(values={"userId": "null", "options": liked}),
        ),
        _slide("recommend_items", "A user's list", "The best films for one user, each with its reason."),
        _slide(
            "explain",
            "Why that film?",
            "Draws the strongest paths from what a user liked to their first recommendation, or to a film "
            "that you name. The numbers are stars and the strength of each suggestion. Table, at the left "
            "of the result, has each path's share of the score.",
            _user() + _recommended_film(),
        ),
        _slide(
            "families",
            "The tastes",
            "Communities are groups of users with a taste in common. Alike ones form a family.",
        ),
        _slide(
            "draw_community",
            "One community",
            "Draws a community with the films that set it apart and its best-connected members. "
            "Take its number from the slide before.",
        ),
        _slide("my_communities", "A user's communities", "Someone who is in none gets the closest."),
        _slide("recommend_community", "What their crowd likes", "A list from a user's communities."),
        _slide("bridges", "Who links the tastes", "The users on the most paths between other users."),
    ]


def reference() -> list[Slide]:
    """A slide for each shipped file."""
    return [_slide(name, name, query.summary) for name, query in shipped_queries().items()]


def literal(value: Any) -> str:
    """A plain value as Cypher. Text is in double quotes, because titles have apostrophes."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {literal(item)}" for key, item in value.items()) + "}"
    return json.dumps(value)


def _slide(name: str, title: str, text: str, subject: Subject | None = None) -> Slide:
    query = shipped(name)
    subject = subject or _subject_of(query)
    # With one of two films unknown, a list would still have rows, but they would answer another question.
    guard = " AND ".join(f"NOT ({problem})" for problem in subject.problems)
    rows = DRAWN_PATHS if name in ("explain", "community_favourites") else ROWS
    steps, columns = [subject.lookup, _call(query, subject.values, rows, guard)], query.columns
    if columns == ["movieIds"]:
        steps.append(_ROWS_FROM_IDS)
        columns = ["movieId", "title", "year", "matches"]
    steps.append(_readable_rows(query, columns, subject))
    return Slide(title, text, subject.fields, "\n".join(filter(None, steps)))


def _subject_of(query: Query) -> Subject:
    """From the file's parameters, so that a new file has a slide at once."""
    subject = Subject()
    for name, example in query.examples.items():
        if name == "userId":
            subject += _user()
        elif name == "movieId":
            subject += _recommended_film() if "userId" in query.examples else _film("film", "Star Wars")
        elif name == "community":
            subject += _community()
        elif name == "filters":
            subject += Subject({"filters": example}, values={name: "filters"})
        elif name not in ("n", "options"):
            # The file may have a variable of the parameter's own name, which the slide must leave free.
            typed = f"the{name.capitalize()}"
            value = typed if isinstance(example, str) else f"toFloatOrNull({typed})"
            subject += Subject({typed: str(example)}, name=f"'{name} ' + {typed}", values={name: value})
    return subject


def _user() -> Subject:
    some_ids = "COLLECT { MATCH (anyone:User) RETURN anyone.userId LIMIT 3 }"
    return Subject(
        {"who": "196"},
        name="'user ' + who",
        values={"userId": "toString(who)"},
        problems={
            "NOT EXISTS { (:User {userId: toString(who)}) }": "'There is no user ' + who + '.'\n"
            f"    + reduce(hint = '', id IN {some_ids} | hint + ' Try ' + id + '.')"
        },
    )


def _community() -> Subject:
    lookup = """OPTIONAL MATCH (whole:Graphrec), (stored:GraphrecPart {grouping: whole.grouping}),
  (chosen:Community {graphrecBuild: stored.build, community: toIntegerOrNull(number)})"""
    return Subject(
        {"number": "1"},
        lookup,
        name="chosen.label",
        values={"community": "chosen.community"},
        problems={"chosen IS NULL": "'There is no community ' + number + '.'"},
    )


def _film(typed: str, example: str, otherwise: str = "") -> Subject:
    """A film by title or id. `otherwise` is the expression for one when none is typed."""
    found = f"{typed}Found"
    best = _first_movie("find_movies", {"text": typed})
    if otherwise:
        best = f"CASE WHEN {typed} <> '' THEN {best} ELSE {otherwise} END"
    return Subject(
        {typed: example},
        f"WITH *, {best} AS {found}",
        name=f"coalesce({found}.title + coalesce(' (' + {found}.year + ')', ''), {found}.movieId, 'no film')",
        values={"movieId": f"{found}.movieId"},
        problems={f"{found} IS NULL": f"'No film matches \"' + {typed} + '\".'"},
    )


def _recommended_film() -> Subject:
    return _film("film", "", otherwise=_first_movie("recommend_items", {"userId": "toString(who)"}))


def _first_movie(name: str, values: dict[str, str]) -> str:
    steps = f"{_call(shipped(name), values, rows=1)}\nRETURN {{movieId: movieId, title: title, year: year}}"
    return f"head([first IN COLLECT {{\n{indent(steps, '  ')}\n}} WHERE first.movieId IS NOT NULL])"


def _call(query: Query, values: dict[str, str], rows: int, guard: str = "") -> str:
    """The file as a subquery. Cypher cannot set a parameter, so the map `asked` takes their place."""
    given = {name: values.get(name, "{}") for name in query.examples if name != "n"}
    text = "\n".join(line for line in query.text.splitlines() if not line.startswith("// "))
    text = re.sub(r"\$n\b", str(rows), text).replace("$", "asked.")
    text = text.replace("CALL (", "CALL (asked, ").replace("(asked, )", "(asked)")
    if guard:
        given["isFound"] = guard
        text = f"WITH asked.isFound AS isFound WHERE isFound\n{text}"
    asked = ",\n         ".join(f"{name}: {value}" for name, value in given.items())
    return (
        f"WITH *, {{{asked}}} AS asked\n"
        f"OPTIONAL CALL (asked) {{  // cypher/{query.name}.cypher\n{indent(text, '  ')}\n}}"
    )


def _readable_rows(query: Query, columns: list[str], subject: Subject) -> str:
    """The last clause. Its first column names the subject, or says why there is nothing to show."""
    # A path is long in a table, so it goes last. `paths` is empty unless a program asks for it.
    columns = sorted((name for name in columns if name != "paths"), key=lambda name: name == "path")
    shown = [f"round({name}, 4) AS {name}" if _FRACTION.search(name) else name for name in columns]
    nothing = f"'Nothing found' + ' for ' + {subject.name} + '.'" if subject.name else "'Nothing found.'"
    problems = _missing_parts(query) | subject.problems | {f"{columns[0]} IS NULL": nothing}
    cases = "".join(f"  WHEN {condition} THEN {message}\n" for condition, message in problems.items())
    if subject.name:
        first = f"{subject.name} END AS for"
    else:
        first, shown = f"{columns[0]} END AS {columns[0]}", shown[1:]
    return f"RETURN CASE\n{cases}  ELSE {_wrapped([first, *shown])}"


def _missing_parts(query: Query) -> dict[str, str]:
    """For each part that the file reads, the condition that it is missing, and what to run then."""
    checks = {}
    if "graph.grouping" in query.text:
        checks["(built:Graphrec) WHERE built.grouping IS NOT NULL"] = "graphrec communities"
    for part in re.findall(r"GraphrecPart \{name: '(\w+)'\}", query.text):
        checks[f"(:GraphrecPart {{name: '{part}'}})"] = _COMMANDS.get(part, "graphrec build")
    if re.search(r"\.betweenness|'network of '", query.text):
        network = "(built:Graphrec), (:GraphrecPart {name: 'network of ' + built.grouping})"
        checks[network] = "graphrec sna"
    return {
        f"NOT EXISTS {{ MATCH {pattern} }}": f"'Run `{command}` first.'"
        for pattern, command in checks.items()
    }


def _wrapped(items: Sequence[str]) -> str:
    return ",\n  ".join(", ".join(items[start : start + 4]) for start in range(0, len(items), 4))
