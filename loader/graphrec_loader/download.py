"""Checksummed downloads into the user's cache folder."""

import hashlib
import os
from pathlib import Path

import platformdirs
import requests
from filelock import FileLock
from tqdm import tqdm

from graphrec_loader.errors import DownloadError

CONNECT_AND_READ_SECONDS = (10, 60)


def cache_folder() -> Path:
    """Where downloads are kept for every graph of this user."""
    return Path(os.environ.get("GRAPHREC_CACHE") or platformdirs.user_cache_path("graphrec"))


def matches(path: Path, checksum: str) -> bool:
    """Whether a file has the checksum, which is written as `sha256:HEX` or `md5:HEX`."""
    algorithm, expected = checksum.split(":")
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest() == expected


def download(
    url: str,
    target: Path,
    checksum: str | None,
    *,
    session: requests.Session | None = None,
    progress: bool = True,
) -> Path:
    """Fetch `url` unless a good copy is at `target`. A partial or corrupt file never gets that name."""
    if target.exists() and (checksum is None or matches(target, checksum)):
        return target
    target.parent.mkdir(parents=True, exist_ok=True)
    partial = target.with_name(target.name + ".part")
    with FileLock(target.with_name(target.name + ".lock")):
        try:
            _stream(session or requests.Session(), url, partial, progress)
            if checksum and not matches(partial, checksum):
                raise DownloadError(f"{url} does not match its checksum, so it was discarded. Try again.")
            partial.replace(target)
        except requests.RequestException as error:
            raise DownloadError(f"Could not download {url}: {_root_cause(error)}.") from error
        finally:
            partial.unlink(missing_ok=True)
    return target


def _stream(session: requests.Session, url: str, path: Path, progress: bool) -> None:
    with session.get(url, stream=True, timeout=CONNECT_AND_READ_SECONDS) as response:
        response.raise_for_status()
        size = int(response.headers.get("Content-Length", 0)) or None
        bar = tqdm(desc=path.stem, total=size, unit="B", unit_scale=True, disable=None if progress else True)
        with bar, path.open("wb") as file:
            for chunk in response.iter_content(1 << 18):
                bar.update(file.write(chunk))


def _root_cause(error: BaseException) -> BaseException:
    while cause := error.__cause__ or error.__context__:
        error = cause
    return error
