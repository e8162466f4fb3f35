"""A server is gone only when it has let go of its ports and files."""

import subprocess
import sys
import time

import psutil
import pytest

from graphrec.server.local import _ends_within

OUTLIVES_ITS_FIRST_THREAD = """
import ctypes, sys, threading
libc = ctypes.CDLL(None)
threading.Thread(target=lambda: libc.sleep(60)).start()
libc.pthread_exit(None)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux calls such a process a zombie")
def test_a_process_has_not_ended_while_one_of_its_threads_runs():
    with subprocess.Popen([sys.executable, "-c", OUTLIVES_ITS_FIRST_THREAD]) as child:
        process = psutil.Process(child.pid)
        try:
            while process.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.05)
            assert not _ends_within(process, 0.3)
        finally:
            process.kill()
        assert _ends_within(process, 10)
