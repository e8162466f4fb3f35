"""Numbers in messages."""


def count(number: int, one: str, many: str | None = None) -> str:
    """ "1 rating" or "1,200 ratings". Give `many` where the plural is not `one` with an s."""
    return f"{number:,} {one if number == 1 else many or one + 's'}"
