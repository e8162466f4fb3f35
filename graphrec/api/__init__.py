"""The Python API. Every command is a thin call on it."""

from graphrec.api.administration import Administration
from graphrec.api.backups import Backups
from graphrec.api.browsing import Browsing
from graphrec.api.building import Building
from graphrec.api.cliques import edge_communities, k_clique_communities, maximal_cliques
from graphrec.api.clustering import Clustering
from graphrec.api.communities import Communities
from graphrec.api.content import Content
from graphrec.api.entries import Entries
from graphrec.api.evaluating import Evaluating
from graphrec.api.exporting import Exporting
from graphrec.api.loading import Loading
from graphrec.api.personal import Personal
from graphrec.api.querying import Querying
from graphrec.api.recommending import Recommending
from graphrec.api.reporting import Reporting
from graphrec.api.reproducing import reproduce
from graphrec.api.serving import Serving
from graphrec.jobs.dask_runner import dask_scheduler

__all__ = [
    "Graph",
    "dask_scheduler",
    "edge_communities",
    "k_clique_communities",
    "maximal_cliques",
    "reproduce",
]


class Graph(
    Administration,
    Backups,
    Browsing,
    Building,
    Clustering,
    Communities,
    Content,
    Entries,
    Evaluating,
    Exporting,
    Loading,
    Personal,
    Querying,
    Recommending,
    Reporting,
    Serving,
):
    """One graph in Neo4j.

    With `uri`, or with NEO4J_URI set, that server is used. Otherwise the graph lives in `home`, and its
    own server starts on first use and is left running. `adopt` allows building on someone else's graph.
    """
