"""The folder that holds one graph, its server's settings and its password."""

import hashlib
import json
import os
import shutil
import socket
from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import platformdirs

from graphrec.errors import ServerError
from graphrec.files import whole_file

LOOPBACK = "127.0.0.1"
FEWEST_FREE_BYTES = 16 << 20
"""With less room than one transaction log takes, a disk counts as full."""


@dataclass(frozen=True)
class Ports:
    bolt: int
    http: int

    @classmethod
    def free(cls, preferred: Self | None) -> Self:
        """The preferred ports where they are still free, so that bookmarks keep working."""
        with ExitStack() as held:
            wanted = (preferred.bolt, preferred.http) if preferred else (0, 0)
            return cls(*(held.enter_context(_listen(port)).getsockname()[1] for port in wanted))


@dataclass(frozen=True)
class Started:
    """What a finished start leaves behind for later commands."""

    pid: int
    ports: Ports


@dataclass(frozen=True)
class Home:
    path: Path

    @classmethod
    def at(cls, path: str | os.PathLike[str] | None = None) -> Self:
        chosen = path or os.environ.get("GRAPHREC_HOME") or platformdirs.user_data_path("graphrec")
        return cls(Path(chosen).expanduser().resolve())

    @property
    def neo4j(self) -> Path:
        """All of our files are in here, so a folder that the user already has can serve as a home."""
        return self.path / "graphrec-neo4j"

    @property
    def password_file(self) -> Path:
        return self.neo4j / "password"

    @property
    def start_lock(self) -> Path:
        return self.neo4j / "start.lock"

    @property
    def console_log(self) -> Path:
        return self.neo4j / "logs" / "console.log"

    @property
    def staging(self) -> Home:
        """A home on the same disk, in which a replacement for this one's graph is prepared."""
        return Home(self.neo4j / "staging")

    def is_new(self) -> bool:
        """Whether no server has ever run here, and no database was put here."""
        return not any((self.neo4j / name).exists() for name in ("data/databases", "data.new"))

    def has_full_disk(self) -> bool:
        return self.neo4j.exists() and shutil.disk_usage(self.neo4j).free < FEWEST_FREE_BYTES

    def create(self) -> None:
        try:
            # Neo4j writes its own files world-readable, so the folder is what keeps them private.
            self.neo4j.mkdir(mode=0o700, parents=True, exist_ok=True)
            self.neo4j.chmod(0o700)
            for name in ("conf", "logs"):
                (self.neo4j / name).mkdir(exist_ok=True)
        except OSError as error:
            raise ServerError(
                f"Cannot keep a graph in {self.path}: {error.strerror}. Choose another folder with --home."
            ) from error

    def last_start(self) -> Started | None:
        try:
            saved = json.loads((self.neo4j / "server.json").read_bytes())
            return Started(int(saved["pid"]), Ports(**saved["ports"]))
        except OSError, ValueError, KeyError, TypeError:
            return None

    def kept_erasures(self, origin: str) -> list[Any]:
        """The erasures of a graph that this home has held, which outlast its reset or its ruin."""
        path = self._erasures_file(origin)
        return json.loads(path.read_bytes()) if path.exists() else []

    def keep_erasures(self, origin: str, erasures: Sequence[Any]) -> None:
        latest = {mark["idHash"]: mark for mark in [*self.kept_erasures(origin), *erasures]}
        write_private(self._erasures_file(origin), json.dumps(list(latest.values())))

    def _erasures_file(self, origin: str) -> Path:
        # The origin may come from a backup file, so it must not become a file name as it is.
        return self.neo4j / f"erasures-{hashlib.sha256(origin.encode()).hexdigest()[:16]}.json"

    def record_start(self, started: Started) -> None:
        write_private(self.neo4j / "server.json", json.dumps(asdict(started)))


def write_private(path: Path, text: str) -> None:
    with whole_file(path, private=True) as file:
        file.write(text.encode())


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError:
        return socket.create_server((LOOPBACK, 0))
