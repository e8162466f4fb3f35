"""Keeps the API's answers on disk as they arrive, so that an interrupted load goes on where it stopped."""

import sqlite3
import threading
import time
import zlib
from typing import Any

from graphrec_loader.download import cache_folder
from graphrec_loader.errors import DownloadError
from graphrec_loader.tmdb_api import LONGEST_KEPT_SECONDS


class KeptAnswers:
    """JSON texts by their address. Safe to share between threads and processes."""

    def __init__(self) -> None:
        self._path = cache_folder() / "tmdb" / "answers.sqlite"
        self._path.parent.mkdir(parents=True, exist_ok=True)
        self._connection = sqlite3.connect(
            self._path, timeout=60, isolation_level=None, check_same_thread=False
        )
        self._lock = threading.Lock()
        self._run("CREATE TABLE IF NOT EXISTS answers (address TEXT PRIMARY KEY, kept_at REAL, text BLOB)")
        self._run("DELETE FROM answers WHERE kept_at < ?", time.time() - LONGEST_KEPT_SECONDS)

    def close(self) -> None:
        self._connection.close()

    def get(self, address: str) -> str | None:
        row = self._run("SELECT text FROM answers WHERE address = ?", address)
        return zlib.decompress(row[0]).decode() if row else None

    def put(self, address: str, text: str) -> None:
        self._run("REPLACE INTO answers VALUES (?, ?, ?)", address, time.time(), zlib.compress(text.encode()))

    def _run(self, statement: str, *values: Any) -> Any:
        try:
            with self._lock:
                return self._connection.execute(statement, values).fetchone()
        except sqlite3.Error as error:
            raise DownloadError(f"Cannot use {self._path}: {error}. Make room, or delete it.") from error
