"""One home through a series of misfortunes. Starts are slow, so they are the steps of one test."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from graphrec import Graph
from graphrec.admin import reset as resetting
from graphrec.errors import ServerError
from graphrec.job import start_job
from graphrec.server.home import Home, Ports, Started
from graphrec.server.local import home_argument
from tests.faults.limited import limits
from tests.servers import ServedGraph, run

USERS, MOVIES = 300, 100


@pytest.fixture
def graph(tmp_path_factory):
    with ServedGraph(tmp_path_factory.mktemp("life") / "mes films préférés") as graph:
        yield graph
        graph.stop()


@pytest.fixture
def ratings(tmp_path_factory):
    path = tmp_path_factory.mktemp("ratings") / "ratings.csv"
    rows = [f"{u},{m},{1 + u * m % 5}\n" for u in range(USERS) for m in range(MOVIES)]
    path.write_text("user,item,rating\n" + "".join(rows))
    return path


def two_first_starts_under_an_ascii_locale_share_one_server_and_spare_a_stale_pid(graph, village_files):
    home = Home.at(graph.home)
    home.create()
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        home.record_start(Started(bystander.pid, Ports(0, 0)))
        assert "not running" in graph.command("db stop").stderr
        load = [sys.executable, "-m", "graphrec", "--home", graph.home, "load", "movielens", village_files]
        # The server inherits the limit, which the next step reaches.
        options = {"env": os.environ | {"LANG": "C", "LC_ALL": "C"}, "preexec_fn": limits(FSIZE=2_000_000)}
        both = [subprocess.Popen([*load, "--no-build"], **options) for _ in range(2)]
        assert [process.wait() for process in both] == [0, 0]
        assert bystander.poll() is None
        bystander.communicate(b"\n")
    servers = [
        p for p in psutil.process_iter(["cmdline"]) if home_argument(home) in (p.info["cmdline"] or ())
    ]
    assert len(servers) == 1
    assert graph.value("RETURN [COUNT { (:Graphrec) }, COUNT { (:User) }, COUNT { ()-[:RATED]->() }]") == [
        1,
        2,
        4,
    ]
    graph.backup(graph.home / "backup")


def a_full_disk_is_named(graph, ratings):
    graph.rate("me", "Amélie", 4.5)
    assert "disk may be full" in graph.command("load ratings --merge --no-build", ratings, fails=True).stderr


def the_server_of_a_moved_home_is_found_and_stopped(graph):
    moved = graph.home.rename(graph.home.with_name("moved"))
    try:
        assert "its home was moved" in run("status --home", moved).stdout
        assert "has stopped" in run("db stop --home", moved).stderr
        assert not graph.home.exists()
    finally:
        moved.rename(graph.home)


def nothing_is_deleted_because_java_cannot_start(graph, monkeypatch):
    def files():
        return {path: path.stat().st_mtime_ns for path in Home.at(graph.home).neo4j.glob("data/**/*")}

    before, password = files(), Home.at(graph.home).password_file.read_text()
    monkeypatch.setenv("JAVA_TOOL_OPTIONS", "-XX:+NoSuchOption")
    assert "graph is not at fault" in graph.command("db start", fails=True).stderr
    for line in (["reset"], ["restore", Path(__file__).with_name("version_1") / "backup.graphrec"]):
        assert "was left as it is" in graph.command("db", *line, "--yes", fails=True).stderr
    assert files() == before
    assert Home.at(graph.home).password_file.read_text() == password


def a_restart_needs_neither_the_network_nor_its_old_port_and_has_lost_nothing(graph, ratings, monkeypatch):
    monkeypatch.setenv("GRAPHREC_MAVEN_URL", "nowhere")
    port = Home.at(graph.home).last_start().ports.bolt
    assert "stopped" in graph.command("status").stdout
    graph.close()
    with socket.create_server(("127.0.0.1", port)):
        variables = dict(line.split("=") for line in graph.command("db env").stdout.splitlines())
    assert list(variables) == ["NEO4J_URI", "NEO4J_USERNAME", "NEO4J_PASSWORD", "NEO4J_DATABASE"]
    assert not variables["NEO4J_URI"].endswith(f":{port}")
    assert graph.history("me")["rating"].tolist() == [4.5]
    assert "incomplete" in graph.command("status").stdout and len(graph.recommend("1")) == 10
    graph.command("load ratings --merge --no-build", ratings)
    assert graph.value("RETURN COUNT { ()-[:RATED]->() }") == USERS * MOVIES + 1


def a_large_graph_is_reset_by_a_restart_which_stops_a_job_from_elsewhere(graph, monkeypatch):
    monkeypatch.setattr(resetting, "MOST_DELETED", 0)
    graph.delete_user("2")  # The last step restores a backup from before this.
    login = graph.environment()
    with (
        Graph(uri=login["NEO4J_URI"], password=login["NEO4J_PASSWORD"]) as elsewhere,
        pytest.raises(ServerError, match="lost its lock"),
        start_job(elsewhere.session) as job,
    ):
        graph.command("db reset --yes")
        job.database.write("CREATE (:Late)")
    assert graph.environment() == login
    assert not graph.contents()


def a_server_that_cannot_stop_on_a_full_disk_is_killed(graph, monkeypatch):
    graph.close()
    psutil.Process(Home.at(graph.home).last_start().pid).suspend()
    monkeypatch.setattr("graphrec.server.home.FEWEST_FREE_BYTES", float("inf"))
    monkeypatch.setattr("graphrec.server.local.STOP_SECONDS_ON_A_FULL_DISK", 0.2)
    assert f"disk that holds {graph.home} is full" in graph.command("db stop").stderr
    assert "stopped" in graph.command("status").stdout


def a_graph_too_broken_to_open_is_restored(graph):
    for store in (Home.at(graph.home).neo4j / "data").glob("databases/*/neostore*"):
        store.write_bytes(b"broken")
    said = graph.command("db restore --yes", graph.home / "backup").stderr
    assert "cannot be opened" in said and "metadata store" in said
    assert len(graph.history("1")) == 2
    assert graph.value("RETURN COUNT { (:User) }") == 1


def test_one_home_outlives_them_all(graph, village_files, ratings):
    two_first_starts_under_an_ascii_locale_share_one_server_and_spare_a_stale_pid(graph, village_files)
    a_full_disk_is_named(graph, ratings)
    the_server_of_a_moved_home_is_found_and_stopped(graph)
    with pytest.MonkeyPatch.context() as monkeypatch:
        nothing_is_deleted_because_java_cannot_start(graph, monkeypatch)
    with pytest.MonkeyPatch.context() as monkeypatch:
        a_restart_needs_neither_the_network_nor_its_old_port_and_has_lost_nothing(graph, ratings, monkeypatch)
    with pytest.MonkeyPatch.context() as monkeypatch:
        a_large_graph_is_reset_by_a_restart_which_stops_a_job_from_elsewhere(graph, monkeypatch)
    with pytest.MonkeyPatch.context() as monkeypatch:
        a_server_that_cannot_stop_on_a_full_disk_is_killed(graph, monkeypatch)
    a_graph_too_broken_to_open_is_restored(graph)
