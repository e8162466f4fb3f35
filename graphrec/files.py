"""Writes a file so that it appears whole or not at all."""

import os
import secrets
import shutil
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import IO


@contextmanager
def whole_file(path: Path, *, private: bool = False) -> Iterator[IO[bytes]]:
    """Open a hidden draft, which takes the place of `path` if the block ends well.

    Only its owner can read a `private` file. Any other keeps the permissions of the file that it
    replaces, or else gets the user's normal ones.
    """
    prefix = f".graphrec-{zlib.crc32(os.fsencode(path.name)):08x}-"
    for left_by_a_kill in path.parent.glob(f"{prefix}*.part"):
        left_by_a_kill.unlink(missing_ok=True)
    # With a name of its own, a draft that is half written cannot be put in place by another process.
    draft = path.with_name(f"{prefix}{secrets.token_hex(4)}.part")
    try:
        with open(draft, "xb", opener=partial(os.open, mode=0o600 if private else 0o666)) as file:
            if not private and path.exists():
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
