"""Java uses the ahead-of-time caches that the training run makes, and does without one that is damaged."""

import subprocess
import sys

import pytest

from graphrec.server import aot_cache
from graphrec.server.home import Home
from graphrec.server.jars import PINNED, fetch_jars
from graphrec.server.java import java_command, java_environment

ADMIN_TOOL = "org.neo4j.cli.AdminTool"


def printed_by(main_class, folder, *flags):
    home = Home(folder)
    home.create()
    java, *options = java_command(PINNED, [fetch_jars(PINNED).class_path], main_class)
    command = [java, *flags, *options, "--version"]
    return subprocess.run(command, env=java_environment(home), capture_output=True, text=True).stdout


@pytest.mark.parametrize("main_class", [ADMIN_TOOL, PINNED.main_class])
def test_java_takes_neo4js_classes_from_the_cache(tmp_path, main_class):
    subprocess.run([sys.executable, "-m", "graphrec.aot_training"], check=True)
    assert f"{main_class} source: shared objects file" in printed_by(main_class, tmp_path, "-Xlog:class+load")
    assert not (fetch_jars(PINNED).folder / "aot-training").exists()


def test_a_damaged_cache_stops_nothing(tmp_path, monkeypatch):
    (tmp_path / "damaged.aot").write_bytes(b"damaged" * 1000)
    monkeypatch.setattr(aot_cache, "cache_path", lambda _: tmp_path / "damaged.aot")
    assert "2026.08" in printed_by(ADMIN_TOOL, tmp_path)


def test_a_missing_cache_is_trained_for_at_most_once_a_day(tmp_path, monkeypatch):
    spawned, cache = [], tmp_path / "server.aot"
    monkeypatch.setattr(aot_cache, "cache_path", lambda _: cache)
    monkeypatch.setattr(aot_cache, "LEAST_MEMORY_MEGABYTES", 0)
    monkeypatch.setattr(aot_cache.subprocess, "Popen", lambda command, **_: spawned.append(command))

    def runs_after_a_start():
        aot_cache.train_in_background()
        return len(spawned)

    assert [runs_after_a_start(), runs_after_a_start()] == [1, 1]
    monkeypatch.setattr(aot_cache, "SECONDS_BETWEEN_TRIES", -1)
    assert runs_after_a_start() == 2
    cache.touch()
    assert runs_after_a_start() == 2
