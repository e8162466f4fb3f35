"""Starts the server of one home."""

import hashlib
import json
import logging
import re
import secrets
import subprocess
import time
import zipfile
from typing import TextIO

from filelock import FileLock

from graphrec.errors import ServerError
from graphrec.server.aot_cache import recording_into, train_in_background
from graphrec.server.browser import Guide, install_browser
from graphrec.server.home import Home, Ports, Started, write_private
from graphrec.server.jars import PINNED, Release, discard_damaged_jars, fetch_jars
from graphrec.server.java import cause_in, java_command, java_environment
from graphrec.server.local import Running, find_running, home_argument, stop
from graphrec.server.paths import for_java, require_readable
from graphrec.server.settings import server_settings
from graphrec.server.swap import drop_accounts, finish_swap

log = logging.getLogger("graphrec")
START_SECONDS = 600
HASH_ROUNDS = 1024
_SYSTEM_DATABASE_FAILED = re.compile(
    r'^\{.*"Failed to start DatabaseId\{0+\[system]}","stacktrace".*}\n', re.MULTILINE
)
"""After this line in its debug log, Neo4j would wait two minutes for that database before it gave up."""


def start(home: Home, guide: Guide, release: Release = PINNED) -> Running:
    """Start the server unless it is up, and leave it running after this process ends."""
    home.create()
    with FileLock(home.start_lock):
        if running := find_running(home):
            return running
        try:
            return _start_anew(home, guide, release)
        except (ServerError, zipfile.BadZipFile) as error:
            # Another program can take a port between our choosing it and the server's binding it.
            if "already in use" not in str(error) and not discard_damaged_jars(release):
                raise
            return _start_anew(home, guide, release)


def _start_anew(home: Home, guide: Guide, release: Release) -> Running:
    stop(home)
    finish_swap(home)
    jars = fetch_jars(release)
    log.info("Starting Neo4j in %s.", home.path)
    previous = home.last_start()
    ports = Ports.free(previous.ports if previous else None)
    web_folder, browser_commands = install_browser(jars, guide, ports.http)
    settings = [*server_settings(ports, browser_commands), *release.settings]
    write_private(home.neo4j / "conf" / "neo4j.conf", "\n".join(settings) + "\n")
    if not home.password_file.exists():
        _set_password(home)
    # Java records a cache only for a class path of jars, and uses it for any that begins with those.
    class_path = [jars.class_path] if recording_into.get() else [jars.class_path, for_java(web_folder)]
    command = java_command(release, class_path, release.main_class)
    arguments = [home_argument(home), f"--config-dir={for_java(home.neo4j / 'conf')}", "--console-mode"]
    # Opened for appending, so that only what this start writes is read.
    with home.console_log.with_name("debug.log").open("a+", encoding="utf-8", errors="replace") as debug_log:
        process = _spawn(home, [*command, *arguments])
        _wait_until_ready(home, process, debug_log)
    home.record_start(Started(process.pid, ports))
    if release == PINNED:
        train_in_background()
    return Running(ports, home.password_file.read_text(encoding="utf-8").strip())


def _set_password(home: Home) -> None:
    """Leave the file that `neo4j-admin dbms set-initial-password` would, without starting Java for it."""
    drop_accounts(home)
    password, salt = secrets.token_hex(16), secrets.token_bytes(32)
    digest = salt + password.encode()
    for _ in range(HASH_ROUNDS):
        digest = hashlib.sha256(digest).digest()
    initial = home.neo4j / "data" / "dbms" / "auth.ini"
    initial.parent.mkdir(parents=True, exist_ok=True)
    write_private(initial, f"neo4j:SHA-256,{digest.hex()},{salt.hex()},{HASH_ROUNDS}:\n")
    write_private(home.password_file, password)


def _spawn(home: Home, command: list[str]) -> subprocess.Popen[bytes]:
    require_readable(command)
    with home.console_log.open("wb") as console:
        return subprocess.Popen(
            command,
            cwd=for_java(home.neo4j),
            env=java_environment(home),
            stdin=subprocess.DEVNULL,
            stdout=console,
            stderr=subprocess.STDOUT,
            # Ctrl-C in the terminal, or closing it, must not reach the server.
            start_new_session=True,
            creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0)
            | getattr(subprocess, "CREATE_NEW_PROCESS_GROUP", 0),
        )


def _wait_until_ready(home: Home, process: subprocess.Popen[bytes], debug_log: TextIO) -> None:
    deadline, details = time.monotonic() + START_SECONDS, ""
    while True:
        ended = process.poll() is not None
        output = home.console_log.read_text(encoding="utf-8", errors="replace")
        if not ended and " Started." in output:
            return
        # The last line that was read may have been unfinished.
        details = details.rpartition("\n")[2] + debug_log.read()
        failure = _SYSTEM_DATABASE_FAILED.search(details)
        if ended or failure or time.monotonic() > deadline:
            process.kill()
            cause = cause_in(json.loads(failure[0])["stacktrace"] if failure else output)
            raise ServerError(f"Neo4j did not start: {cause}\n{_advice(home, output)}")
        time.sleep(0.05)


def _advice(home: Home, output: str) -> str:
    logs = f"Its logs are in {home.console_log.parent}."
    if home.has_full_disk():
        return f"The disk that holds {home.path} is full. Make room, and run this again."
    if "Starting..." not in output:
        return f"It ended before it opened the graph, so the graph is not at fault. {logs}"
    return (
        f"{logs} If they show that the graph's files are damaged, `graphrec db restore FILE` replaces them."
    )
