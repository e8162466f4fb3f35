"""`build items` on a live audience, and `communities --k 11`, beside the released commit.

Each run is the first on a newly loaded graph, so `communities` builds the similarity too.
"""

from dataclasses import replace
from functools import partial
from tempfile import TemporaryDirectory

from benchmarks.common import DATA, print_table, timed
from benchmarks.released import Version, both_versions

LAST_DAYS = {"ml-100k": "1998-04-23", "ml-1m": "2003-03-01"}
"""Seen from the day after its last rating, an archive is a live audience."""


def seconds(version: Version, name: str) -> dict[str, float]:
    as_of = ["--as-of", LAST_DAYS[name]] * ("--as-of" in version.run("build", "--help"))
    with TemporaryDirectory() as home:
        run = replace(version, home=home).run
        try:
            run("load", "movielens", DATA / name, "--no-build")
            return {
                "build items": timed(partial(run, "build", "items", *as_of))[0],
                "communities --k 11": timed(partial(run, "communities", "--k", 11))[0],
            }
        finally:
            run("db", "stop")


def compared(versions: list[Version], name: str) -> list[dict[str, object]]:
    old, new = (seconds(version, name) for version in versions)
    return [
        {
            "Data": name,
            "Command": job,
            "0.2.0, s": old[job],
            "This, s": new[job],
            "Ratio": new[job] / old[job],
        }
        for job in new
    ]


if __name__ == "__main__":
    with both_versions() as both:
        compared(both, "ml-100k")  # This run compiles both versions' kernels.
        print_table([row for name in LAST_DAYS for row in compared(both, name)])
