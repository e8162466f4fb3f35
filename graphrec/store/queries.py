"""The shipped Cypher files."""

import json
import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from graphrec.errors import NotFoundError

_PACKAGE = Path(__file__).parents[1]
# In a wheel the queries are inside the package; in a checkout they are beside it.
FOLDER = _PACKAGE / "cypher" if (_PACKAGE / "cypher").is_dir() else _PACKAGE.parent / "cypher"


@dataclass(frozen=True)
class Query:
    """A file's first line says what it returns, and its `// :param {…}` line gives example values."""

    name: str
    text: str

    @property
    def summary(self) -> str:
        return self.text.splitlines()[0].removeprefix("// ")

    @property
    def examples(self) -> dict[str, Any]:
        line = re.search(r"^// :param (.+)$", self.text, re.MULTILINE)
        return json.loads(re.sub(r"(\w+):", r'"\1":', line[1]).replace("'", '"')) if line else {}


@cache
def shipped_queries() -> dict[str, Query]:
    paths = sorted(FOLDER.glob("*.cypher"))
    return {path.stem: Query(path.stem, path.read_text(encoding="utf-8")) for path in paths}


def shipped(name: str) -> Query:
    queries = shipped_queries()
    if name not in queries:
        raise NotFoundError(f'No query is named "{name}". The shipped ones are: {", ".join(queries)}.')
    return queries[name]
