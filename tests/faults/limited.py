"""Runs commands in a new process under a resource limit. POSIX only."""

import json
import resource
import subprocess
import sys

_RUN_EACH = """
import json, sys
from click.testing import CliRunner
from graphrec.cli import main
results = [CliRunner().invoke(main, line, catch_exceptions=False) for line in json.loads(sys.argv[1])]
print(json.dumps([[result.exit_code, result.stderr] for result in results]))
"""


def limits(**most):
    """A `preexec_fn`. `limits(FSIZE=1000)` makes every disk look full to a file of over 1,000 bytes."""

    def apply():
        for name, value in most.items():
            resource.setrlimit(getattr(resource, f"RLIMIT_{name}"), (value, value))

    return apply


def errors_under(limit, home, *lines):
    """The message of each command line, all of which must fail."""
    words = json.dumps([["--home", home, *line] if home else line for line in lines], default=str)
    finished = subprocess.run(
        [sys.executable, "-c", _RUN_EACH, words],
        preexec_fn=limit,
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert finished.returncode == 0, finished.stderr
    results = json.loads(finished.stdout)
    assert all(code for code, _ in results), results
    return [message for _, message in results]
