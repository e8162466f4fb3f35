"""Neo4j's property values as JSON. No property is a map, so `{"type": …}` holds what JSON lacks."""

from base64 import b64decode, b64encode
from collections.abc import Callable
from datetime import UTC
from typing import Any
from uuid import UUID

import pytz
from neo4j.spatial import CartesianPoint, Point, WGS84Point
from neo4j.time import Date, DateTime, Duration, Time
from neo4j.vector import Vector

from graphrec.errors import RefusedError

_PLAIN = {bool, int, float, str}
_DURATION_UNITS = ("months", "days", "seconds", "nanoseconds")
_GEOGRAPHIC_SYSTEMS = (4326, 4979)


def encode(value: Any) -> Any:
    if type(value) in _PLAIN:
        return value
    match value:
        case list():
            return value if set(map(type, value)) <= _PLAIN else list(map(encode, value))
        case bytes() | bytearray():
            return {"bytes": b64encode(value).decode()}
        case Date():
            return {"date": value.iso_format()}
        case Time():
            return {"time": value.iso_format()}
        # The driver reads the offset Z, which is Cypher's default, and the zone named UTC alike.
        case DateTime() if (zone := getattr(value.tzinfo, "zone", "UTC")) and zone != "UTC":
            return {"zoned": [value.as_timezone(pytz.utc).replace(tzinfo=None).iso_format(), zone]}
        case DateTime():
            return {"datetime": value.iso_format()}
        case Duration():
            return {"duration": {unit: getattr(value, unit) for unit in _DURATION_UNITS}}
        case Point():
            return {"point": [value.srid, *value]}
        case Vector():
            return {"vector": [value.dtype.value, b64encode(value.raw()).decode()]}
        case UUID():
            return {"uuid": str(value)}
    raise RefusedError(f"A backup cannot hold the property value {value!r}. Nothing was written.")


def decode(value: Any) -> Any:
    if type(value) in _PLAIN:
        return value
    if isinstance(value, list):
        return value if set(map(type, value)) <= _PLAIN else list(map(decode, value))
    ((kind, content),) = value.items()
    return _DECODERS[kind](content)


def _unzoned(text: str) -> DateTime:
    value = DateTime.from_iso_format(text)
    return value.replace(tzinfo=UTC) if value.tzinfo is pytz.utc else value


def _zoned(content: list[str]) -> DateTime:
    universal, zone = content
    return DateTime.from_iso_format(universal).replace(tzinfo=pytz.utc).as_timezone(pytz.timezone(zone))


_DECODERS: dict[str, Callable[[Any], Any]] = {
    "bytes": b64decode,
    "date": Date.from_iso_format,
    "time": Time.from_iso_format,
    "datetime": _unzoned,
    "zoned": _zoned,
    "duration": lambda parts: Duration(**parts),
    "point": lambda parts: (WGS84Point if parts[0] in _GEOGRAPHIC_SYSTEMS else CartesianPoint)(parts[1:]),
    "vector": lambda parts: Vector(b64decode(parts[1]), parts[0]),
    "uuid": UUID,
}
