"""The manual's tutorial for a film service, with real server processes and lists asked for throughout."""

import re
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path

import httpx
import numpy as np
import psutil

from graphrec.rebuilding.schedule import LONGEST_STALE_SECONDS, schedules
from graphrec.store.state import Part, State
from tests.town import GENRES, taste_of
from tests.web.site import body, eventually, until

DAY, VIEWERS, FILMS = 86_400, 120, 60
# A real server rests between rebuilds for longer than a test can wait.
_IMPATIENT_GRAPHREC = """
from dataclasses import replace
from graphrec import cli
from graphrec.rebuilding import rebuilder, schedule
schedule.SHORTEST_REST_SECONDS = 0
rebuilder.schedules = lambda state: [replace(usual, rest=0) for usual in schedule.schedules(state)[:2]]
cli.main()
"""


def write_files(folder):
    """Three weeks of viewing that ended a week ago."""
    rng, now = np.random.default_rng(0), int(time.time())
    films = [f"{film},Film {film},{1950 + film},{GENRES[taste_of(film)]}" for film in range(1, FILMS + 1)]
    views = [
        f"viewer-{viewer},{film},{now - rng.integers(7 * DAY, 28 * DAY)},play,{1 if suits else 0.04}"
        for viewer in range(VIEWERS)
        for film in range(1, FILMS + 1)
        if rng.random() < (0.5 if (suits := taste_of(viewer) == taste_of(film)) else 0.05)
    ]
    (folder / "films.csv").write_text("\n".join(["movieId,title,year,genres", *films]))
    (folder / "views.csv").write_text("\n".join(["user,item,time,event,progress", *views]))


def tutorial():
    """Its `graphrec` lines, and its blocks of requests."""
    text = (Path(__file__).parents[1] / "docs/tutorials/service.md").read_text(encoding="utf-8")
    return re.findall("^graphrec (.*)", text, re.MULTILINE), re.findall(
        "```http\n(.*?)\n```", text, re.DOTALL
    )


def send(site, requests):
    for request in requests.split("\n\n"):
        line, _, content = request.partition("\n")
        response = site.request(*line.split(), content=content, headers={"content-type": "application/json"})
        assert response.is_success and '"reason"' not in response.text, f"{line}: {response.text}"
    return response


@contextmanager
def server(graph, line, log):
    line = re.sub(r"--port \d+", "", line)
    command = [sys.executable, "-c", _IMPATIENT_GRAPHREC, "--home", graph.home, *line.split(), "--port", "0"]
    with log.open("w") as output, psutil.Popen(command, stderr=output, stdin=subprocess.DEVNULL) as process:
        try:
            while not (found := re.search(r"Serving on (\S+)", log.read_text())):
                assert process.poll() is None, log.read_text()
                time.sleep(0.05)
            with httpx.Client(base_url=found[1], timeout=60, trust_env=False) as client:
                eventually(lambda: client.get("/api/health/ready"))
                yield client
        finally:
            children = process.children(recursive=True) if process.poll() is None else []
            process.terminate()
            process.wait(30)
    assert not [
        child for child in psutil.wait_procs(children, 30)[1] if child.status() != psutil.STATUS_ZOMBIE
    ]


def shown(response):
    return {movie["movieId"] for row in body(response) for movie in row["movies"]}


def test_from_a_viewing_log_through_a_week(empty, tmp_path, monkeypatch):
    (load, serve, serve_with_workers), (home, events, _, catalogue, erasure) = tutorial()
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GRAPHREC_TOKEN", raising=False)
    write_files(tmp_path)
    empty.command(load)
    first_builds, is_over, in_service = empty.session.refresh().stamps, threading.Event(), []

    def keep_asking():
        answers = 0
        while not is_over.wait(0.02):
            site = in_service[-1]
            assert len(body(site.get(f"/api/users/viewer-{answers % 7}/recommendations"))) == 10
            assert body(site.get(f"/api/users/viewer-{answers % 7}/home?details=true"))
            answers += 1
        return answers

    with ExitStack() as old, ExitStack() as new, ThreadPoolExecutor(1) as pool:
        site = old.enter_context(server(empty, serve, tmp_path / "old.log"))
        in_service.append(site)
        asking = pool.submit(keep_asking)
        try:
            rows = body(send(site, home))
            assert [row["kind"] for row in rows][:2] == ["for_you", "because"]
            assert any(movie["because"].startswith("you watched") for movie in rows[1]["movies"])
            until(
                lambda: site.get("/api/users/viewer-7/home?n=3"), lambda page: '"community"' in page.text, 200
            )

            send(site, events)
            send(site, catalogue)
            # Nobody has seen the new film yet, so only a page of the whole catalogue is sure to hold it.
            until(
                lambda: site.get("/api/home?n=100"),
                lambda page: shown(page) & {"premiere", "12"} == {"premiere"},
            )
            site.patch("/api/movies/premiere", json={"availableUntil": int(time.time()) + 3600})
            site.patch("/api/movies/15", json={"availableUntil": int(time.time()) + 2}).raise_for_status()
            for day in range(7):
                at, viewers = int(time.time()) - (6 - day) * DAY, range(8 + 15 * day, 8 + 15 * (day + 1))
                batch = [
                    {"userId": f"viewer-{viewer}", "movieId": "premiere", "event": "finish", "timestamp": at}
                    for viewer in viewers
                ]
                assert body(site.post("/api/events", json=batch))["accepted"] == len(batch)
            send(site, erasure)

            # A restart with no gap: the new server is given the traffic once it is ready.
            site = new.enter_context(server(empty, serve_with_workers, tmp_path / "new.log"))
            until(empty.session.refresh, lambda state: not state.is_stale("trending"), 200)
            until(
                lambda: site.get("/api/home"),
                lambda page: body(page)[0]["movies"][0]["movieId"] == "premiere",
            )
            until(
                lambda: [
                    body(one.get("/api/users/viewer-3/recommendations")) for one in (site, in_service[0])
                ],
                lambda lists: lists[0] == lists[1] == empty.recommend_rows("viewer-3"),
            )
            in_service.append(site)
            time.sleep(0.5)
            old.close()

            assert empty.session.refresh().stamps["items"] > first_builds["items"]
            assert not {"12", "15"} & shown(site.get("/api/home?n=100"))
            assert all(row["fallback"] for row in body(site.get("/api/users/viewer-7/home")))
            assert re.search(r'graphrec_lists_total{kind="fallback"} [1-9]', site.get("/metrics").text)
        finally:
            is_over.set()
        assert asking.result() > 20
    logs = (tmp_path / "old.log").read_text() + (tmp_path / "new.log").read_text()
    assert "viewer-" not in logs and "Traceback" not in logs, logs


def test_trends_are_due_long_before_edges_and_a_slow_build_rests():
    def due(writes, age, seconds=1, catalogue=0):
        summary = {"builtAt": 0, "buildSeconds": seconds, "ratingCount": 10_000}
        inputs = {"ratings": 0, "catalogue": 0}
        parts = {
            name: Part(
                name, name, 1, {}, inputs if name == "items" else {"ratings": 0}, summary, {"live": False}
            )
            for name in ("trending", "items", "similarity")
        }
        state = State("graph", revisions={"ratings": writes, "catalogue": catalogue}, parts=parts)
        return [part.name for schedule in schedules(state) for part in schedule.due(state, 10_000, age)]

    assert due(0, 10 * LONGEST_STALE_SECONDS) == due(5000, 5) == due(5000, 100, seconds=60) == []
    assert due(1, 100) == ["trending"]
    assert due(0, 100, catalogue=1) == ["items"]
    assert due(300, 100) == ["trending", "items"]
    assert due(1500, 100) == due(1, LONGEST_STALE_SECONDS) == ["trending", "items", "similarity"]
