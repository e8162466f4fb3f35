"""Listens, and runs the application until it is interrupted."""

import gc
import logging
import socket

import uvicorn

from graphrec.errors import ServerError
from graphrec.graph import Graph
from graphrec.web.access import Access
from graphrec.web.app import create_app

log = logging.getLogger("graphrec")


def serve(graph: Graph, access: Access, port: int) -> None:
    # Bound first, so that a port in use is reported before minutes of building.
    with bind(access.host, port) as bound:
        server = make_server(graph, access)
        # The collector need never again walk the libraries and the title index, which pauses requests.
        gc.freeze()
        bound.listen()
        log.info("Serving on %s (the API is described at /openapi.json). Ctrl+C stops it.", url_of(bound))
        server.run([bound])


def make_server(graph: Graph, access: Access) -> uvicorn.Server:
    config = uvicorn.Config(
        create_app(graph, access),
        log_level="warning",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        ws="none",
        timeout_graceful_shutdown=5,
    )
    config.load()
    return uvicorn.Server(config)


def bind(host: str, port: int) -> socket.socket:
    # Unless the protocol is named, asyncio leaves Nagle's algorithm on, and each answer waits 40 ms.
    bound = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, proto=socket.IPPROTO_TCP)
    # On Windows this option would let two servers share a port.
    bound.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, not hasattr(socket, "SO_EXCLUSIVEADDRUSE"))
    try:
        bound.bind((host, port))
    except OSError as error:
        bound.close()
        raise ServerError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Choose another --port or --host."
        ) from error
    return bound


def url_of(bound: socket.socket) -> str:
    host, port = bound.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
