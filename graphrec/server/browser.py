"""Neo4j Browser's files, with graphrec's guide and style added."""

import hashlib
import zipfile
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from graphrec.server.jars import Jars

STYLE = Path(__file__).with_name("style.grass")
OWN_ADDRESS = "GUIDE_ADDRESS"
"""Stands in a guide's links for its address, which is known only once the server has a port."""


@dataclass(frozen=True)
class Guide:
    """A Browser guide, and the `:param` map that its queries need."""

    html: str
    parameters: str


def install_browser(jars: Jars, guide: Guide, http_port: int) -> tuple[Path, str]:
    """Returns the folder for the class path, and the commands that Browser runs after login."""
    root = jars.folder / "web"
    with FileLock(jars.folder / "web.lock"):
        if not root.exists():
            partial = jars.folder / "web.part"
            with zipfile.ZipFile(jars.folder / "browser.jar") as jar:
                jar.extractall(partial, [name for name in jar.namelist() if name.startswith("browser/")])
            partial.replace(root)
        style_address = _add(root, STYLE.read_text("utf-8"), "grass", http_port)
        guide_address = _add(root, guide.html, "html", http_port)
    commands = (
        # Otherwise Browser adds every edge between the returned nodes, and a drawn path is lost among them.
        "config {autoComplete: false}",
        f"style {style_address}",
        f"param {guide.parameters}",
        f"play {guide_address}",
    )
    return root, "; ".join(commands)


def _add(root: Path, text: str, suffix: str, http_port: int) -> str:
    """Put a file among Browser's, and return its address."""
    # Named by content and port, because servers of several graphrec versions share the folder.
    name = f"browser/graphrec-{hashlib.sha256(text.encode()).hexdigest()[:12]}-{http_port}.{suffix}"
    address = f"http://localhost:{http_port}/{name}"
    path, content = root / name, text.replace(OWN_ADDRESS, address).encode()
    if not path.exists() or path.read_bytes() != content:
        path.write_bytes(content)
    return address
