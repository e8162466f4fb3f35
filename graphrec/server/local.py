"""Finds and stops the server of one home. Starting it is in `launch`, which is slower to import."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

from graphrec.errors import ServerError
from graphrec.server.home import LOOPBACK, Home, Ports

STOP_SECONDS = 120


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
    return f"--home-dir={home.neo4j}"


def tool_argument(home: Home) -> str:
    """The same for an admin tool that works on this home."""
    return f"-Dgraphrec.home={home.neo4j}"


def find_running(home: Home) -> Running | None:
    """The home's server, if its start was completed and it is still up."""
    started = home.last_start()
    if not started or home_argument(home) not in _arguments(started.pid):
        return None
    try:
        return Running(started.ports, home.password_file.read_text(encoding="utf-8").strip())
    except FileNotFoundError:
        return None


def stop(home: Home) -> bool:
    """Stop the home's server, even one whose start was interrupted. Returns whether there was one."""
    marks, processes = {home_argument(home), tool_argument(home)}, []
    for pid in psutil.pids():
        with suppress(psutil.NoSuchProcess):
            # Made first, so that psutil refuses the signal if the pid has been reused since.
            process = psutil.Process(pid)
            if marks.intersection(_arguments(pid)):
                # On Windows this kills at once, and the next start recovers from the transaction log.
                process.terminate()
                processes.append(process)
    for process in processes:
        wait_for_exit(process)
    return bool(processes)


def wait_for_exit(process: psutil.Process) -> None:
    for _ in range(STOP_SECONDS * 10):
        try:
            # In a container nothing may reap the process, so a zombie counts as gone.
            if process.status() == psutil.STATUS_ZOMBIE:
                return
            process.wait(0.1)
            return
        except psutil.TimeoutExpired:
            continue
        except psutil.NoSuchProcess:
            return
    raise ServerError(f"Neo4j (process {process.pid}) has not stopped after {STOP_SECONDS} s.")


def _arguments(pid: int) -> list[str]:
    """The arguments of a Java process, and none for any other."""
    try:
        arguments = psutil.Process(pid).cmdline()
    except (psutil.Error, OSError, OverflowError, ValueError):
        return []
    return arguments if arguments and Path(arguments[0]).stem == "java" else []
