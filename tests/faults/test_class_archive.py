"""Java uses the archive of Neo4j's classes, and does without one that is damaged."""

import subprocess

from filelock import FileLock

from graphrec.server import class_archive
from graphrec.server.home import Home
from graphrec.server.jars import PINNED, fetch_jars
from graphrec.server.java import java_command, java_environment


def admin_tool(folder, *flags):
    home = Home(folder)
    home.create()
    java, *options = java_command(PINNED, [fetch_jars(PINNED).class_path], "org.neo4j.cli.AdminTool")
    return subprocess.run(
        [java, *flags, *options, "--version"], env=java_environment(home), capture_output=True, text=True
    )


def test_java_takes_neo4js_classes_from_the_archive(tmp_path):
    # An earlier test's server may have left a process that is still making it.
    with FileLock(class_archive.archive_path().with_suffix(".lock")):
        pass
    class_archive.make_archive()
    assert (
        "org.neo4j.cli.AdminTool source: shared objects file"
        in admin_tool(tmp_path, "-Xlog:class+load").stdout
    )


def test_a_damaged_archive_stops_nothing(tmp_path, monkeypatch):
    (tmp_path / "classes.jsa").write_bytes(b"damaged" * 1000)
    monkeypatch.setattr(class_archive, "archive_path", lambda: tmp_path / "classes.jsa")
    assert "2026." in admin_tool(tmp_path).stdout
