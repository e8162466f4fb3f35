"""The findings that open the report, in sentences."""

from collections.abc import Iterable, Sequence
from typing import Any

from graphrec.report.findings import Family, Findings, colour_of
from graphrec.report.markup import Html, tag
from graphrec.visitors import A_VISITOR


def summary_html(findings: Findings) -> list[Html]:
    users = findings.counts["users"]
    tastes = (
        tag(
            "li",
            tag("a", tag("b.badge", family.number), family.label, href=f"#family-{family.number}"),
            tag("p", " ".join(_about_family(family, users))),
            style=f"--colour:{colour_of(family.number)}",
        )
        for family in findings.families
    )
    return [
        tag("p.lead", " ".join(_overview(findings))),
        tag("ul.tastes", tastes),
        tag("h3", "Who bridges them"),
        tag("p", " ".join(_bridges(findings)), id="bridges"),
    ]


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def user_name(user_id: str) -> str:
    return user_id if user_id == A_VISITOR else f"user {user_id}"


def _overview(findings: Findings) -> Iterable[str]:
    drawn = findings.map
    yield (
        f"{drawn['coverage']:.0%} of the {findings.counts['users']:,} users belong to a community, a group "
        f"with a taste in common. This grouping has {counted(drawn['total'], 'community', 'communities')}, "
        f"in {counted(len(findings.families), 'family', 'families')} of alike ones."
    )
    if drawn["dateShare"] is not None:
        yield f"Membership explains {drawn['dateShare']:.0%} of the variation in when people rated."
        if drawn["dateShare"] > 0.5:
            yield "So these groups tell when people were active, and not only what they like."


def _about_family(family: Family, users: int) -> Iterable[str]:
    communities = counted(family.communities, "community", "communities")
    yield f"{counted(family.size, 'user')} ({family.size / users:.0%}) in {communities}."
    if family.stars:
        means = [f"{row['name']} {row['mean']:.1f} (everyone: {row['overall']:.1f})" for row in family.stars]
        yield f"Their mean stars are {_listed(means)}."
    for movie in family.movies:
        yield f"{movie['share']:.0%} liked {movie['title']}, against {movie['others']:.0%} of the rest."


def _bridges(findings: Findings) -> Iterable[str]:
    if len(findings.families) < 2:
        yield "There is only one family, so there is nothing to bridge."
        return
    if findings.most_shared:
        one, other, shared = findings.most_shared
        yield f"Families {one} and {other} overlap most, with {counted(shared, 'user')} in both."
    yield from map(_about_bridge, findings.bridges)
    if not findings.bridges:
        yield "None of the best-connected users links two families."


def _about_bridge(bridge: dict[str, Any]) -> str:
    name = user_name(bridge["userId"])
    return (
        f"{name[0].upper()}{name[1:]} links families {_listed(bridge['families'])}, and lies on "
        f"{'about ' * bridge['sampled']}{bridge['betweenness']:.1%} of the shortest paths between users."
    )


def _listed(items: Sequence[object]) -> str:
    return " and ".join(filter(None, [", ".join(map(str, items[:-1])), str(items[-1])]))
