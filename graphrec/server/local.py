"""Finds and stops the server of one home. Starting it is in `launch`, which is slower to import."""

import logging
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from graphrec.errors import ServerError
from graphrec.server.home import LOOPBACK, Home, Ports
from graphrec.server.paths import for_java

log = logging.getLogger("graphrec")
STOP_SECONDS = 120
STOP_SECONDS_ON_A_FULL_DISK = 5
_HOME_OPTION = "--home-dir="


@dataclass(frozen=True)
class Running:
    ports: Ports
    password: str

    @property
    def uri(self) -> str:
        return f"bolt://{LOOPBACK}:{self.ports.bolt}"

    @property
    def browser_url(self) -> str:
        return f"http://localhost:{self.ports.http}/browser/?dbms=bolt://neo4j@localhost:{self.ports.bolt}"


def home_argument(home: Home) -> str:
    """The argument by which a process is known to be this home's server. A pid alone may be reused."""
    return f"{_HOME_OPTION}{for_java(home.neo4j)}"


def tool_argument(home: Home) -> str:
    """The same for an admin tool that works on this home."""
    return f"-Dgraphrec.home={for_java(home.neo4j)}"


def find_running(home: Home) -> Running | None:
    """The home's server, if its start was completed and it is still up."""
    started = home.last_start()
    if not started or home_argument(home) not in _arguments(started.pid):
        return None
    try:
        return Running(started.ports, home.password_file.read_text(encoding="utf-8").strip())
    except FileNotFoundError:
        return None


def runs_from_former_folder(home: Home) -> bool:
    """Whether the home was moved or renamed under its server, which then has to be restarted."""
    started = home.last_start()
    return started is not None and _was_moved(started.pid, home)


def stop(home: Home, *, at_once: bool = False) -> bool:
    """Stop the home's server, even one whose start was interrupted. Returns whether there was one.

    A server that is killed loses nothing: the next start recovers from the transaction log.
    """
    marks, processes = {home_argument(home), tool_argument(home)}, []
    for pid in psutil.pids():
        with suppress(psutil.NoSuchProcess):
            # psutil remembers when the process started, and refuses to signal another that has its pid later.
            # So this comes before the look at its arguments.
            process = psutil.Process(pid)
            # In an orderly stop, a server that was moved would write to its former folder.
            if (was_moved := _was_moved(pid, home)) or marks.intersection(_arguments(pid)):
                (process.kill if at_once or was_moved else process.terminate)()
                processes.append(process)
    for process in processes:
        _kill_if_stuck(process, home)
        wait_for_exit(process)
    return bool(processes)


def wait_for_exit(process: psutil.Process) -> None:
    if not _ends_within(process, STOP_SECONDS):
        raise ServerError(f"Neo4j (process {process.pid}) has not stopped after {STOP_SECONDS} s.")


def _kill_if_stuck(process: psutil.Process, home: Home) -> None:
    # Neo4j writes its cache out before it stops, and on a full disk keeps trying for ever.
    if _ends_within(process, STOP_SECONDS_ON_A_FULL_DISK):
        return
    if home.has_full_disk():
        cause = f"The disk that holds {home.path} is full. Make room before the next start."
    elif _ends_within(process, STOP_SECONDS):
        return
    else:
        cause = f"Is the disk that holds {home.path} full, or failing?"
    with suppress(psutil.NoSuchProcess):
        process.kill()
    log.warning("Neo4j could not stop by itself and was killed. What it had saved is kept. %s", cause)


def _ends_within(process: psutil.Process, seconds: float) -> bool:
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            # In a container nothing may reap the process, so a zombie counts as gone. But it is called a
            # zombie once its first thread ends, and it keeps its ports and files until the last one does.
            if process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1:
                process.wait(0.1)
            return True
        except psutil.TimeoutExpired:
            continue
        except psutil.NoSuchProcess:
            return True
    return False


def _was_moved(pid: int, home: Home) -> bool:
    """A server works in its home, and a working folder follows a move, while the arguments do not."""
    arguments = _arguments(pid)
    if home_argument(home) in arguments or not any(word.startswith(_HOME_OPTION) for word in arguments):
        return False
    try:
        return home.neo4j.samefile(psutil.Process(pid).cwd())
    except psutil.Error, OSError:
        return False


def _arguments(pid: int) -> list[str]:
    """The arguments of a Java process, and none for any other."""
    try:
        arguments = psutil.Process(pid).cmdline()
    except psutil.Error, OSError, OverflowError, ValueError:
        return []
    return arguments if arguments and Path(arguments[0]).stem == "java" else []
