"""How the local Neo4j and its JVM are configured."""

import sys

from graphrec.machine import memory_megabytes
from graphrec.server.home import LOOPBACK, Ports

JVM_FLAGS = (
    "--add-opens=java.base/java.nio=ALL-UNNAMED",
    "--add-opens=java.base/java.io=ALL-UNNAMED",
    "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
    "--enable-native-access=ALL-UNNAMED",
    # A batch of writes keeps much data alive and then drops it all, which suits this collector better than
    # G1.
    "-XX:+UseParallelGC",
    *(["-XX:+UseTransparentHugePages"] if sys.platform == "linux" else []),
    "-XX:+DisableExplicitGC",
    "-Dio.netty.tryReflectionSetAccessible=true",
    "-Dlog4j2.disable.jmx=true",
    "-Djava.net.preferIPv4Stack=true",
)


def page_cache_megabytes() -> int:
    """The page cache and the heap each get an eighth of the memory, which leaves Python the rest."""
    return min(max(memory_megabytes() // 8, 128), 3072)


def heap_megabytes() -> int:
    """A batch of writes needs 512 MB."""
    return max(page_cache_megabytes(), 512)


def server_settings(ports: Ports, browser_commands: str) -> list[str]:
    """The lines of neo4j.conf."""
    # Browser calls outside hosts even with telemetry off; this policy is what stops it.
    browser_policy = (
        "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; object-src 'none'; "
        f"base-uri 'none'; frame-ancestors 'none'; connect-src 'self' ws://localhost:{ports.bolt}"
    )
    return [
        f"server.default_listen_address={LOOPBACK}",
        f"server.bolt.listen_address={LOOPBACK}:{ports.bolt}",
        f"server.bolt.advertised_address=localhost:{ports.bolt}",
        "server.http.enabled=true",
        f"server.http.listen_address={LOOPBACK}:{ports.http}",
        f"server.http.advertised_address=localhost:{ports.http}",
        "server.bolt.enabled=true",
        f"server.memory.pagecache.size={page_cache_megabytes()}m",
        "dbms.usage_report.enabled=false",
        "client.allow_telemetry=false",
        f"dbms.security.http_static_content_security_policy_header={browser_policy}",
        f"browser.post_connect_cmd={browser_commands}",
        # Without this, LOAD CSV could read any file of the user's.
        "server.directories.import=import",
        # The default transaction logs grow past a gigabyte in a few loads.
        "db.tx_log.preallocate=false",
        "db.tx_log.rotation.size=16M",
        "db.tx_log.rotation.retention_policy=keep_none",
        "db.checkpoint=volume",
        "db.checkpoint.interval.volume=64M",
        # Otherwise a query is planned again for each new length of an id or a list, which takes a second.
        "internal.cypher.use_parameter_size=false",
    ]
