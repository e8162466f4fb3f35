"""Trakt's JSON, as its API and its export give it, laid out as the table that its CSV files are."""

import json
from typing import Any

import pandas as pd

from graphrec_loader.errors import InputError
from graphrec_loader.tables.files import File

MAX_BYTES = 100_000_000


def is_json(file: File) -> bool:
    with file.open() as stream:
        return stream.read(100).lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"[", b"{"))


def trakt_frame(file: File) -> pd.DataFrame:
    with file.open() as stream:
        content = stream.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"{file} is over the limit of {MAX_BYTES // 10**6} MB.")
    try:
        return pd.DataFrame([_row(entry) for entry in json.loads(content)], dtype="object")
    except (ValueError, RecursionError) as error:
        raise InputError(f"{file} is not valid JSON: {error}.") from None
    except AttributeError, KeyError, TypeError:
        raise InputError(
            f"{file} is JSON, but not a list of Trakt's ratings, plays or listed films."
        ) from None


def _row(entry: dict[str, Any]) -> dict[str, Any]:
    kind = entry.get("type") or ("movie" if "movie" in entry else "show")
    named = entry.get("movie") or entry.get("show") or entry[kind]
    ids = named.get("ids") or {}
    row = {name: value for name, value in entry.items() if not isinstance(value, dict | list)}
    row |= {"type": kind, "title": named.get("title"), "year": named.get("year")}
    row |= {"imdb_id": ids.get("imdb"), "tmdb_id": ids.get("tmdb")}
    return row | {"episode_imdb_id": entry.get("episode", {}).get("ids", {}).get("imdb")}
