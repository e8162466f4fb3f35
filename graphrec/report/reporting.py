"""The report."""

import logging
from pathlib import Path

import pandas as pd

from graphrec.audience.groupings import community_cards, community_map, grouping_part_named
from graphrec.checks import FilePath, check_choice
from graphrec.frames import frame
from graphrec.job import job_on_data, require_parts
from graphrec.session import Session

log = logging.getLogger("graphrec")


def report(
    session: Session,
    path: FilePath = "report.html",
    *,
    grouping: str | None = None,
    plots: str | None = "png",
    overwrite: bool = False,
) -> pd.DataFrame:
    """Write one self-contained HTML page about a grouping, and list the files written."""
    from graphrec.report.files import check_destination, write_report
    from graphrec.report.gathering import gather

    if plots is not None:
        check_choice("plots", plots, ("png", "svg"))
    check_destination(Path(path), overwrite=overwrite)
    name = grouping_part_named(session, grouping).for_queries["grouping"]
    require_parts(session, ["similarity", "sna"])
    # As a job, so that no rebuild comes between the map, the cards and the rest.
    with job_on_data(session) as job:
        part, circles = session.grouping(name), community_map(session, name)
        cards = community_cards(session, name, range(1, len(circles["communities"]) + 1))
        findings = gather(job, part, circles, cards)
    for reason in findings.left_out:
        log.info("%s", reason)
    written = write_report(findings, Path(path), plots, overwrite=overwrite)
    return frame([{"name": name, "file": str(file)} for name, file in written.items()], ["name", "file"])
