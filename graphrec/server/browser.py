"""Neo4j Browser's files, with graphrec's guide and style added."""

import hashlib
import zipfile
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from graphrec.server.jars import Jars

STYLE = Path(__file__).with_name("style.grass")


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
        style_name = _add(root / "browser", STYLE.read_bytes(), "grass")
        guide_name = _add(root / "browser", guide.html.encode(), "html")
    address = f"http://localhost:{http_port}/browser"
    commands = (
        # Otherwise Browser adds every edge between the returned nodes, and a drawn path is lost among them.
        "config {autoComplete: false}",
        f"style {address}/{style_name}",
        f"param {guide.parameters}",
        f"play {address}/{guide_name}",
    )
    return root, "; ".join(commands)


def _add(folder: Path, content: bytes, suffix: str) -> str:
    # Named by content, because servers of several graphrec versions share the folder.
    path = folder / f"graphrec-{hashlib.sha256(content).hexdigest()[:12]}.{suffix}"
    if not path.exists() or path.read_bytes() != content:
        path.write_bytes(content)
    return path.name
