"""The shipped Cypher files."""

import ast
import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from graphrec.errors import InputError, NotFoundError

_PACKAGE = Path(__file__).parents[1]
# In a wheel the queries are inside the package; in a checkout they are beside it.
FOLDER = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parent / "cypher"
_BRACKETED = re.compile(r"[(\[{][^()\[\]{}]*[)\]}]")
_STRING_OR_KEY = re.compile(r"""('(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")|(\w+)(?=\s*:)""")


@dataclass(frozen=True)
class Query:
    """A file's first line says what it returns, and its `// :param {…}` line gives example values."""

    name: str
    text: str

    @property
    def summary(self) -> str:
        return self.text.splitlines()[0].removeprefix("// ")

    @property
    def columns(self) -> list[str]:
        """The names in the last RETURN, which starts a line."""
        clause = re.sub(r"'[^']*'|//.*", "", self.text.rpartition("\nRETURN ")[2])
        while (flatter := _BRACKETED.sub("", clause)) != clause:
            clause = flatter
        return [item.split()[-1] for item in re.split(r"ORDER BY|LIMIT", clause)[0].split(",")]

    @property
    def examples(self) -> dict[str, Any]:
        line = re.search(r"^// :param (.+)$", self.text, re.MULTILINE)
        try:
            return json.loads(_STRING_OR_KEY.sub(_as_json, line[1])) if line else {}
        except ValueError, SyntaxError:
            raise InputError(
                f"{self.name}.cypher: write its :param line as a map of plain values, such as "
                "{userId: '196', n: 10}."
            ) from None


def _as_json(found: re.Match[str]) -> str:
    # Cypher's strings are quoted and escaped as Python's are.
    return json.dumps(found[2] or ast.literal_eval(found[1]))


@cache
def shipped_queries() -> dict[str, Query]:
    paths = sorted(FOLDER.glob("*.cypher"))
    return {path.stem: Query(path.stem, path.read_text(encoding="utf-8")) for path in paths}


def shipped(name: str) -> Query:
    queries = shipped_queries()
    if name not in queries:
        raise NotFoundError(f'No query is named "{name}". The shipped ones are: {", ".join(queries)}.')
    return queries[name]
