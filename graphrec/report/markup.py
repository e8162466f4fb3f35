"""Builds HTML in which every string is text unless it was made here."""

from collections.abc import Iterable
from html import escape


class Html(str):
    """Markup that is safe as it stands."""


def tag(name: str, /, *children: object, **attributes: object) -> Html:
    """`name` may end in a class, as in "p.note". An underscore in an attribute's name stands for a dash."""
    name, _, css_class = name.partition(".")
    named = ({"class": css_class} if css_class else {}) | attributes
    written = "".join(f' {key.replace("_", "-")}="{escape(str(value))}"' for key, value in named.items())
    closing = "" if name in ("img", "input", "meta", "source") else f"</{name}>"
    return Html(f"<{name}{written}>{_joined(children)}{closing}")


def _joined(child: object) -> str:
    if child is None or isinstance(child, Html):
        return child or ""
    if isinstance(child, Iterable) and not isinstance(child, str):
        return "".join(map(_joined, child))
    return escape(str(child))
