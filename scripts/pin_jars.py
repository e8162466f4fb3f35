"""Resolve a Neo4j release on Maven and print its jars with their checksums.

python scripts/pin_jars.py org.neo4j:neo4j:2026.08.1 org.neo4j.client:neo4j-browser:5.24.0

The output is kept as graphrec/server/jars.txt, and for the oldest supported release under tests/faults/.
"""

import hashlib
import sys
from concurrent.futures import ThreadPoolExecutor

import jgo
import requests
from jgo.constants import MAVEN_CENTRAL_URL


def pin(artifact: jgo.maven.Artifact) -> str:
    folder = f"{artifact.groupId.replace('.', '/')}/{artifact.artifactId}/{artifact.version}"
    path = f"{folder}/{artifact.filename}"
    response = requests.get(f"{MAVEN_CENTRAL_URL}/{path}", timeout=60)
    response.raise_for_status()
    return f"{hashlib.sha256(response.content).hexdigest()}  {path}"


if __name__ == "__main__":
    jars = [artifact for artifact in jgo.resolve("+".join(sys.argv[1:])) if artifact.packaging == "jar"]
    with ThreadPoolExecutor(8) as pool:
        print("\n".join(dict.fromkeys(pool.map(pin, jars))))
