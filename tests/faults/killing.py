"""Runs a command in a process of its own, and kills it or its server at a seeded point. POSIX only.

A point is "after the nth call to Neo4j, and up to 20 ms more", which a busy machine does not shift.
With the offline importer, the calls that count are those that stage, import, swap and restart.
"""

import asyncio
import multiprocessing
import os
import shutil
import signal
import sys
import time
import traceback
from dataclasses import dataclass

import httpx
import psutil
from fastapi import FastAPI

from graphrec import Graph, connection
from graphrec.cli import main
from graphrec.data import bulk
from graphrec.errors import GraphrecError, RefusedError
from graphrec.job import BUILDERS, start_job
from graphrec.rebuilding.process import bring_up_to_date
from graphrec.rebuilding.schedule import missing_parts
from graphrec.server import launch, swap
from graphrec.server.home import Home
from graphrec.server.local import home_argument, wait_for_exit
from graphrec.store import builds, ownership
from graphrec.store.database import Database
from graphrec.web.backend import Backend
from graphrec.web.problems import handle_errors
from graphrec.web.routes import catalogue, events
from tests.faults.steps import (
    AUTOMATIC_REBUILD,
    POST,
    PUT,
    fingerprints,
    freeze_rating_times,
    require_acknowledged,
    write_steps,
)

COMMAND, SERVER, CTRL_C = "command", "server", "ctrl-c"
LONGEST_COMMAND_SECONDS = 300
_IMPORTER_CALLS = [
    *((bulk, name) for name in ("GraphImport", "run_importer")),
    *((shutil, name) for name in ("copytree", "rmtree")),
    (swap, "stop"),
    (launch, "_wait_until_ready"),
    (ownership, "create_schema"),
]
_processes = multiprocessing.get_context("forkserver")
# Imports would take most of the time, and a kill there tests nothing.
_processes.set_forkserver_preload(
    [__name__, "graphrec.graph", "numba.np.arraymath", "numba.np.linalg", "scipy.linalg"]
    + [module for kind, module in BUILDERS.items() if kind != "clusters"]
    + ["graphrec.algorithms.items.fitting", "graphrec.algorithms.content.likeness"]
)


class Command:
    """Some command lines, run one after another in a new process."""

    def __init__(self, home, lines, log, importer=False):
        self.calls, self.acknowledged, self.log = _processes.RawValue("i"), _processes.RawValue("i"), log
        arguments = (home, lines, log, self.calls, self.acknowledged, importer)
        self.process = _processes.Process(target=_run, args=arguments)
        self.process.start()

    def reaches(self, call):
        while self.calls.value < call and self.process.is_alive():
            time.sleep(0.002)
        return self.process.is_alive()

    def finish(self):
        """Returns the exit code. However the command ends, it must not hang or print a traceback."""
        self.process.join(LONGEST_COMMAND_SECONDS)
        hangs = self.process.is_alive()
        self.process.kill()
        assert not hangs, f"the command hangs:\n{self.log.read_text()}"
        assert "Traceback" not in self.log.read_text(), self.log.read_text()
        return self.process.exitcode


def _counted(function, calls):
    def counted(*arguments, **options):
        calls.value += 1
        return function(*arguments, **options)

    return counted


def _run(home, lines, log, calls, acknowledged, importer):
    for owner, name in _IMPORTER_CALLS if importer else [(Database, "session")]:
        setattr(owner, name, _counted(getattr(owner, name), calls))
    if importer:
        connection.FEWEST_WORTH_A_RESTART = 1
    builds.GRACE_SECONDS = 0.01
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.stdout = sys.stderr = log.open("w", buffering=1)
    code = 0
    for line in lines:
        try:
            _carry_out(home, line)
        except SystemExit as ending:
            code = ending.code
        except GraphrecError as error:
            print(error)
            code = 1
        except Exception:
            traceback.print_exc()
            code = 70
        except KeyboardInterrupt:
            code = 1
        if code:
            break
        acknowledged.value += 1
    os._exit(code)


def _carry_out(home, line):
    if line[0] == AUTOMATIC_REBUILD:
        with Graph(home) as graph, start_job(graph.session) as job:
            state = job.state
            stale = {name: part.build for name, part in state.parts.items() if state.is_stale(name)}
            bring_up_to_date(job, stale, left_alone=missing_parts(state))
    elif line[0] in (POST, PUT):
        # Only the routes that write: a whole server would also begin to rebuild, at no fixed moment.
        app = FastAPI()
        for module in (events, catalogue):
            app.include_router(module.router, prefix="/api")
        handle_errors(app)
        with Graph(home) as graph:
            app.state.backend = Backend(graph)
            client = httpx.AsyncClient(transport=httpx.ASGITransport(app), base_url="http://localhost")
            response = asyncio.run(client.request(line[0], line[1], json=line[2]))
        if not response.is_success:
            print(response.text)
            sys.exit(1)
    else:
        main(["--home", str(home), *map(str, line)], prog_name="graphrec")


def kill_server(graph):
    server = psutil.Process(Home.at(graph.home).last_start().pid)
    assert home_argument(Home.at(graph.home)) in server.cmdline()
    server.kill()
    wait_for_exit(server)
    graph.close()


@dataclass
class Undisturbed:
    calls: int
    before: dict
    after: dict


class Trial:
    """Runs the steps once undisturbed. After `restart`, `disturb` takes them in the same order."""

    def __init__(self, graph, folder, names=None, importer=False):
        self.graph, self.log, self.importer = graph, folder / "command.log", importer
        self.steps = {name: lines for name, lines in write_steps(folder).items() if name in (names or [name])}
        self.undisturbed, before = {}, {}
        self.restart()
        for name in self.steps:
            calls, after = self._complete(name), fingerprints(graph)
            self.undisturbed[name] = Undisturbed(calls, before, after)
            before = after

    def restart(self):
        self.graph.reset()
        self.acknowledged = {}

    def disturb(self, name, target, chance):
        """Returns the call at which the blow fell, or None if the command had ended by then."""
        expected = self.undisturbed[name]
        call, delay = chance.randint(1, expected.calls), chance.uniform(0, 0.02)
        command = Command(self.graph.home, self.steps[name], self.log, self.importer)
        command.reaches(call)
        time.sleep(delay)
        if struck := command.process.is_alive():
            if target == SERVER:
                kill_server(self.graph)
            else:
                os.kill(command.process.pid, signal.SIGINT if target == CTRL_C else signal.SIGKILL)
        command.finish()
        self.acknowledged[name] = command.acknowledged.value
        self._check_whole(expected)
        self._complete(name)
        found = fingerprints(self.graph)
        unlike = [part for part in found | expected.after if found.get(part) != expected.after.get(part)]
        assert not unlike, f"after call {call}, the rerun differs from an undisturbed run in {unlike}"
        return call if struck else None

    def _complete(self, name):
        command = Command(self.graph.home, self.steps[name], self.log, self.importer)
        assert command.finish() == 0, self.log.read_text()
        self.acknowledged[name] = len(self.steps[name])
        if name == "rate":
            freeze_rating_times(self.graph)
        return command.calls.value

    def _check_whole(self, expected):
        self.graph.close()
        for step, count in self.acknowledged.items():
            require_acknowledged(self.graph, step, count)
        for part, found in fingerprints(self.graph).items():
            whole = (expected.before.get(part), expected.after.get(part))
            assert part in ("data", "left over") or found in whole, f"{part} is not a whole build"
        try:
            assert len(self.graph.recommend("1")) == 10
        except RefusedError as error:
            assert not expected.before, f"only a first load may stop lists: {error}"
            assert "incomplete" in str(error) or "no movies" in str(error), error
