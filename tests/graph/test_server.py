import stat
import subprocess
import sys

import psutil
import pytest

from graphrec.errors import ServerError
from graphrec.server.browser import Guide
from graphrec.server.home import Home
from graphrec.server.jars import Release
from graphrec.server.launch import start
from tests.servers import run


def test_the_server_is_private(scratch):
    password, home = scratch.environment()["NEO4J_PASSWORD"], Home.at(scratch.home)
    started = home.last_start()
    process = psutil.Process(started.pid)
    listening = {tuple(c.laddr) for c in process.net_connections() if c.status == psutil.CONN_LISTEN}
    assert listening == {("127.0.0.1", started.ports.bolt), ("127.0.0.1", started.ports.http)}
    assert len(password) >= 32
    assert password not in " ".join(process.cmdline())
    assert all(password not in log.read_text() for log in home.console_log.parent.iterdir())
    if sys.platform != "win32":
        assert stat.S_IMODE(home.password_file.stat().st_mode) == 0o600
        assert stat.S_IMODE(home.neo4j.stat().st_mode) == 0o700
    settings = scratch.query(
        "SHOW SETTINGS 'dbms.usage_report.enabled', 'client.allow_telemetry' YIELD value"
    )
    assert settings["value"].tolist() == ["false", "false"]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no permission bits")
def test_a_file_that_the_login_is_redirected_to_becomes_private(scratch, tmp_path):
    path = tmp_path / ".env"
    with path.open("w") as file:
        path.chmod(0o644)
        subprocess.run(
            [sys.executable, "-m", "graphrec", "db", "env", "--home", scratch.home], stdout=file, check=True
        )
    assert scratch.environment()["NEO4J_PASSWORD"] in path.read_text()
    assert stat.S_IMODE(path.stat().st_mode) == 0o600


def test_a_failed_start_gives_the_cause(tmp_path):
    home = Home.at(tmp_path)
    home.create()
    home.password_file.write_text("already set")
    with pytest.raises(ServerError, match=r"no\.such\.setting"):
        start(home, Guide("", "{}"), Release(settings=("no.such.setting=1",)))


def test_status_and_stop_start_nothing(tmp_path):
    assert "stopped" in run("status --home", tmp_path).stdout
    assert "not running" in run("db stop --home", tmp_path).stderr
    assert "empty" in run("db stop --home ''", fails=True).stderr
    assert not list(tmp_path.iterdir())
