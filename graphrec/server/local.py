"""Finds and stops the server of one home. Starting it is in `launch`, which is slower to import."""

from dataclasses import dataclass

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


def find_running(home: Home) -> Running | None:
    """The home's server, if its start was completed and it is still up."""
    started = home.last_start()
    if not started or not _serves(started.pid, home):
        return None
    try:
        return Running(started.ports, home.password_file.read_text(encoding="utf-8").strip())
    except FileNotFoundError:
        return None


def stop(home: Home) -> bool:
    """Stop the home's server, even one whose start was interrupted. Returns whether there was one."""
    processes = [psutil.Process(pid) for pid in psutil.pids() if _serves(pid, home)]
    for process in processes:
        process.terminate()
    for process in processes:
        _wait_for_exit(process)
    return bool(processes)


def _wait_for_exit(process: psutil.Process) -> None:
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


def _serves(pid: int, home: Home) -> bool:
    try:
        return home_argument(home) in psutil.Process(pid).cmdline()
    except (psutil.Error, ValueError):
        return False
