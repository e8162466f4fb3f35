"""The folder that holds one graph, its server's settings and its password."""

import json
import os
import socket
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Self

import platformdirs

from graphrec.errors import ServerError

LOOPBACK = "127.0.0.1"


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

    def create(self) -> None:
        try:
            # Neo4j writes its own files world-readable, so the folder is what keeps them private.
            self.neo4j.mkdir(mode=0o700, parents=True, exist_ok=True)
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
        except (OSError, ValueError, KeyError, TypeError):
            return None

    def record_start(self, started: Started) -> None:
        write_private(self.neo4j / "server.json", json.dumps(asdict(started)))


def write_private(path: Path, text: str) -> None:
    """Write a file that only its owner can read, whole or not at all."""
    partial = path.with_suffix(".part")
    partial.touch(mode=0o600)
    partial.write_text(text, encoding="utf-8")
    partial.replace(path)


def _listen(port: int) -> socket.socket:
    try:
        return socket.create_server((LOOPBACK, port))
    except OSError:
        return socket.create_server((LOOPBACK, 0))
