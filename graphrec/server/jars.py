"""The pinned Neo4j jars, fetched once into the user's cache."""

import hashlib
import logging
import os
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock
from tqdm import tqdm

from graphrec.errors import DownloadError
from graphrec.server.paths import for_java
from graphrec_loader.download import cache_folder, download, matches

log = logging.getLogger("graphrec")
DOWNLOAD_THREADS = 8
PINS = Path(__file__).with_name("jars.txt")


@dataclass(frozen=True)
class Release:
    """A Neo4j release: a file of `SHA-256  Maven path` lines, and how to run it."""

    pins: Path = PINS
    main_class: str = "org.neo4j.server.Neo4jCommunity"
    java: Path | None = None
    # Neo4j manages its own memory through `Unsafe`, about which Java would warn at every start.
    java_flags: tuple[str, ...] = ("--sun-misc-unsafe-memory-access=allow",)
    settings: tuple[str, ...] = (
        # Fleet management would announce the server to the local network.
        "server.fleet_discovery.enabled=false",
        "dbms.fleet_manager.enabled=false",
        "server.http.x_forward.enabled=false",
        "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration=0s",
    )
    """The lines of neo4j.conf that other releases do not know."""


PINNED = Release()


@dataclass(frozen=True)
class Jars:
    folder: Path

    @property
    def class_path(self) -> str:
        return for_java(self.folder / "lib") + os.sep + "*"

    def path_of(self, maven_path: str) -> Path:
        # Browser's jar stays off the class path: it is unpacked, so that the guide can be added to it.
        name = maven_path.rsplit("/", 1)[1]
        return self.folder / ("browser.jar" if name.startswith("neo4j-browser-") else f"lib/{name}")


def fetch_jars(release: Release) -> Jars:
    """Download whichever jars are missing, checking each against its pin."""
    jars, checksums = _pinned(release)
    missing = {path: checksum for path, checksum in checksums.items() if not jars.path_of(path).exists()}
    if missing:
        jars.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(jars.folder / "fetch.lock"):
            _download(missing, jars)
    return jars


def discard_damaged_jars(release: Release) -> bool:
    """Returns whether any were. Checking them all is too slow for every start, so it follows a failed one."""
    jars, checksums = _pinned(release)
    files = {jars.path_of(path): checksum for path, checksum in checksums.items()}
    damaged = [file for file, checksum in files.items() if file.exists() and not matches(file, checksum)]
    # An ahead-of-time cache fits only the very files that it was made from.
    for file in [*damaged, *jars.folder.glob("*.aot")] if damaged else []:
        file.unlink(missing_ok=True)
    return bool(damaged)


def _pinned(release: Release) -> tuple[Jars, dict[str, str]]:
    pins = release.pins.read_bytes()
    jars = Jars(cache_folder() / f"neo4j-{hashlib.sha256(pins).hexdigest()[:12]}")
    return jars, {path: f"sha256:{checksum}" for checksum, path in map(str.split, pins.decode().splitlines())}


def _download(checksums: dict[str, str], jars: Jars) -> None:
    from jgo.constants import MAVEN_CENTRAL_URL

    log.info("Downloading Neo4j Community (about 190 MB, once).")
    repository = os.environ.get("GRAPHREC_MAVEN_URL", MAVEN_CENTRAL_URL).rstrip("/")
    with ThreadPoolExecutor(DOWNLOAD_THREADS) as pool:

        def fetch(path: str) -> Path:
            url, target = f"{repository}/{path}", jars.path_of(path)
            try:
                return download(url, target, checksums[path], progress=False)
            except DownloadError as error:
                raise DownloadError(
                    f"{error}\nThe first start needs the network, or a mirror in GRAPHREC_MAVEN_URL. "
                    "With NEO4J_URI set, graphrec uses that server and downloads none."
                ) from error

        list(tqdm(pool.map(fetch, checksums), desc="Neo4j", total=len(checksums), unit="jar", disable=None))
