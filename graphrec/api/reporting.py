"""The report."""

import logging
from pathlib import Path

import pandas as pd

from graphrec.api.checks import check_choice
from graphrec.api.frames import frame
from graphrec.api.groupings import Groupings
from graphrec.api.session import FilePath

log = logging.getLogger("graphrec")


class Reporting(Groupings):
    def report(
        self,
        path: FilePath = "report.html",
        *,
        grouping: str | None = None,
        plots: str | None = "png",
        overwrite: bool = False,
    ) -> pd.DataFrame:
        """Write one self-contained HTML page about a grouping, and list the files written.

        The `plots` also go, as "png" or "svg", in a folder beside it, such as report-plots; None writes
        only the page. A file that is not an earlier report is replaced only with `overwrite`.
        """
        from graphrec.api.findings import gather
        from graphrec.report.files import check_destination, write_report

        if plots is not None:
            check_choice("plots", plots, ("png", "svg"))
        check_destination(Path(path), overwrite=overwrite)
        name = self._grouping_part(grouping).for_queries["grouping"]
        self._serve(["similarity", "sna"])
        # As a job, so that no rebuild comes between the map, the cards and the rest.
        with self._job_on_data() as job:
            part, community_map = self._reader.grouping(name), self.community_map(name)
            cards = self.community_cards(name, range(1, len(community_map["communities"]) + 1))
            findings = gather(job, part, community_map, cards)
        for reason in findings.left_out:
            log.info("%s", reason)
        written = write_report(findings, Path(path), plots, overwrite=overwrite)
        return frame([{"name": name, "file": str(file)} for name, file in written.items()], ["name", "file"])
