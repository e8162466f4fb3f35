"""Write the list of the classes that Neo4j loads in ordinary use, for its class archive.

python scripts/list_classes.py

Run it after pinning a new release. It runs the demo in a new home, which imports, starts, builds and lists.
"""

import gzip
import os
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from graphrec.server.class_archive import CLASSES

LONGEST_LINE = 4000
"""Java writes longer lines than it can read back."""

if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        variables = os.environ | {"JAVA_TOOL_OPTIONS": f"-XX:DumpLoadedClassList={folder}/%p.list"}
        for words in (["demo"], ["db", "stop"]):
            subprocess.run(
                [sys.executable, "-m", "graphrec", "--home", folder, *words], env=variables, check=True
            )
        lines = {
            line.partition(" id: ")[0]
            for path in Path(folder).glob("*.list")
            for line in path.read_text().splitlines()
            if len(line) < LONGEST_LINE and not line.startswith(("#", "jdk/proxy"))
        }
    # The lines about lambdas begin with @, and follow the classes that they belong to.
    text = "\n".join(sorted(lines, key=lambda line: (line.startswith("@"), line))) + "\n"
    CLASSES.write_bytes(gzip.compress(text.encode(), mtime=0))
