"""Where a report's files go."""

from pathlib import Path

from graphrec.errors import InputError, RefusedError
from graphrec.report.findings import Findings
from graphrec.report.page import OPENING, report_html
from graphrec.report.plots import PLOT_MARK, draw_plots


def check_destination(path: Path, *, overwrite: bool) -> None:
    """Only an earlier report is replaced unasked."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name the file to write, such as {path / 'report.html'}.")
    if path.exists() and not overwrite:
        with path.open("rb") as file:
            if file.read(len(OPENING)) not in (b"", OPENING.encode()):
                raise RefusedError(f"{path} is not a graphrec report. Rename it, or add --overwrite.")


def write_report(findings: Findings, path: Path, plots: str | None, *, overwrite: bool) -> dict[str, Path]:
    """Write the page and, in the format `plots`, its plots in a folder beside it. Returns the files."""
    file_format = plots or "png"
    drawn = draw_plots(findings, file_format, with_map=plots is not None)
    narrow = draw_plots(findings, file_format, with_map=False, narrow=True)
    contents = {"report": report_html(findings, drawn, narrow, file_format).encode()} | drawn
    paths = {"report": path} | {
        name: path.parent / f"{path.stem}-plots" / f"{name}.{plots}" for name in drawn if plots
    }
    # A page that exists has passed `check_destination`, and the plots beside it are its own.
    if not overwrite and not path.exists():
        for target in paths.values():
            if target.exists() and PLOT_MARK.encode() not in target.read_bytes():
                raise RefusedError(
                    f"{target} is not a graphrec report's plot. Rename it, or add --overwrite."
                )
    for name, target in paths.items():
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_bytes(contents[name])
    return paths
