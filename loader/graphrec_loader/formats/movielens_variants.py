"""The MovieLens data sets that GroupLens publishes."""

from typing import NamedTuple

from graphrec_loader.errors import InputError


class Variant(NamedTuple):
    name: str
    checksum: str
    csv_movies: int | None = None


VARIANTS = {
    "100k": Variant("ml-100k", "sha256:50d2a982c66986937beb9ffb3aa76efe955bf3d5c6b761f4e3a7cd717c6a3229"),
    "1m": Variant("ml-1m", "sha256:a6898adb50b9ca05aa231689da44c217cb524e7ebd39d264c56e2832f2c54e20"),
    "10m": Variant("ml-10m", "md5:ce571fd55effeba0271552578f2648bd"),
    "20m": Variant(
        "ml-20m", "sha256:96f243c338a8665f6bcc89c53edf6ee39162a846940de6b7c8c48aeada765ff3", 27_278
    ),
    "25m": Variant(
        "ml-25m", "sha256:8b21cfb7eb1706b4ec0aac894368d90acf26ebdfb6aced3ebd4ad5bd1eb9c6aa", 62_423
    ),
    "32m": Variant("ml-32m", "md5:d472be332d4daa821edc399621853b57", 87_585),
    "small": Variant(
        "ml-latest-small", "sha256:696d65a3dfceac7c45750ad32df2c259311949efec81f0f144fdfb91ebc9e436", 9_742
    ),
}


def find_variant(text: str) -> Variant:
    """The variant called "1m" or "ml-1m", in either case."""
    for short, variant in VARIANTS.items():
        if text.lower() in (short, variant.name):
            return variant
    raise InputError(f'There is no MovieLens variant "{text}". Choose from {", ".join(VARIANTS)}.')
