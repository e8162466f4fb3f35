"""The recommendation methods. Each is a Cypher file for one person, and two matrices for everyone."""

from graphrec.jobs.methods.base import Method
from graphrec.jobs.methods.community import Community
from graphrec.jobs.methods.content import Content
from graphrec.jobs.methods.items import Items
from graphrec.jobs.methods.neighbours import Neighbours
from graphrec.jobs.methods.popular import Popular

METHODS: dict[str, type[Method]] = {
    "items": Items,
    "content": Content,
    "neighbours": Neighbours,
    "community": Community,
    "popular": Popular,
}
