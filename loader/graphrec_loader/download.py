"""Checksummed downloads into the user's cache folder."""

import hashlib
import os
import re
from functools import cache
from pathlib import Path

import platformdirs
import requests
from filelock import FileLock
from tqdm import tqdm
from urllib3 import Retry

from graphrec_loader.errors import DownloadError

CONNECT_AND_READ_SECONDS = (10, 60)
RETRY = Retry(
    total=4,
    # Someone who is offline should hear so at once.
    connect=0,
    read=1,
    status_forcelist=(429, 500, 502, 503, 504),
    backoff_factor=1,
    retry_after_max=60,
    raise_on_status=False,
)
"""A busy host is asked again after growing pauses, or after the one that it names in Retry-After."""


def cache_folder() -> Path:
    """Where downloads are kept for every graph of this user."""
    return Path(os.environ.get("GRAPHREC_CACHE") or platformdirs.user_cache_path("graphrec"))


def matches(path: Path, checksum: str) -> bool:
    """Whether a file has the checksum, which is written as `sha256:HEX` or `md5:HEX`."""
    algorithm, expected = checksum.split(":")
    with path.open("rb") as file:
        return hashlib.file_digest(file, algorithm).hexdigest() == expected


def download(url: str, target: Path, checksum: str | None, *, progress: bool = True) -> Path:
    """Fetch `url` unless a good copy is at `target`. A partial or corrupt file never gets that name."""

    def is_there() -> bool:
        return target.exists() and (checksum is None or matches(target, checksum))

    if is_there():
        return target
    shown = _without_login(url)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(target.with_name(target.name + ".lock")):
            if not is_there() and not _fetch(url, target, checksum, progress):
                raise DownloadError(f"{shown} does not match its checksum, so it was discarded. Try again.")
    except requests.RequestException as error:
        cause = _without_login(str(_root_cause(error)))
        raise DownloadError(f"Could not download {shown}: {cause}.") from error
    except OSError as error:
        raise DownloadError(
            f"Cannot save {target}: {error.strerror}. Make room, or name another folder in GRAPHREC_CACHE."
        ) from error
    return target


def _without_login(text: str) -> str:
    """Text whose addresses have lost any `user:password@`."""
    return re.sub(r"(^|//)[^/\s]\S*@", r"\1", text)


def _fetch(url: str, target: Path, checksum: str | None, progress: bool) -> bool:
    partial = target.with_name(target.name + ".part")
    try:
        _stream(url, partial, progress)
        if is_good := checksum is None or matches(partial, checksum):
            partial.replace(target)
        return is_good
    finally:
        partial.unlink(missing_ok=True)


@cache
def _session() -> requests.Session:
    """One pool of connections, which Neo4j's two hundred jars share."""
    session = requests.Session()
    for scheme in ("http://", "https://"):
        session.mount(scheme, requests.adapters.HTTPAdapter(max_retries=RETRY))
    return session


def _stream(url: str, path: Path, progress: bool) -> None:
    with _session().get(url, stream=True, timeout=CONNECT_AND_READ_SECONDS) as response:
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
