"""Finds a person's nearest users inside their own communities, by any measure, in the stored taste space."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from graphrec.algorithms.ratings import Ratings
from graphrec.algorithms.within import nearest_members
from graphrec.jobs.groupings import stored_members
from graphrec.jobs.methods import on_demand
from graphrec.jobs.methods.base import Person
from graphrec.jobs.reader import Reader
from graphrec.jobs.tastes import Tastes
from graphrec.store.state import Part


@dataclass(frozen=True)
class Within:
    """Without a grouping's `part`, everybody is in one community."""

    reader: Reader
    part: Part | None
    measure: str

    def alike_to(self, person: Person) -> pd.Series:
        """The similarity of one person's neighbours, by userId."""
        tastes, homes = Tastes.stored(self.reader), self._homes(person)
        if person.is_described:
            alike = on_demand.alike_to(self.reader, person)
            return alike[alike.index.isin(tastes.user_ids[self._members() @ homes[0] > 0])]
        found = self._nearest(csr_array(homes), *on_demand.history_row(self.reader, person), [person.user_id])
        return pd.Series(found.data, tastes.user_ids[found.indices], dtype=float)

    def everyone(self, ratings: Ratings) -> csr_array:
        """Users x users: `alike_to` for each."""
        user_ids = ratings.users.index
        if self.part:
            homes = on_demand.everyones_communities(self.reader, ratings, self.part)
        else:
            homes = csr_array(np.ones((len(user_ids), 1)))
        found = self._nearest(homes, ratings.stars, ratings.movies.index, user_ids.tolist())
        known_ids = Tastes.stored(self.reader).user_ids
        return on_demand.between_users(found, np.arange(len(user_ids)), known_ids, user_ids)

    def _nearest(
        self, homes: csr_array, stars: csr_array, movie_ids: pd.Index, owners: list[str | None]
    ) -> csr_array:
        tastes = Tastes.stored(self.reader)
        selves = tastes.user_ids.get_indexer(pd.Index(owners, dtype=object))
        queries = tastes.embed(stars, movie_ids)
        return nearest_members(
            self._members(), tastes.vectors, homes, queries, selves, self.measure, tastes.neighbours
        )

    def _members(self) -> csr_array:
        reader, part, user_ids = self.reader, self.part, Tastes.stored(self.reader).user_ids
        if not part:
            return csr_array(np.ones((len(user_ids), 1)))
        version = (part.build, reader.state.parts["similarity"].build)
        return reader.keep(("members", part.name), version, lambda: stored_members(reader, part, user_ids))

    def _homes(self, person: Person) -> np.ndarray:
        """One row, with 1 for each of the communities that the community method would use."""
        reader, part = self.reader, self.part
        if not part:
            return np.ones((1, 1))
        numbers = on_demand.own_communities(reader, person, part)
        return np.isin(np.arange(part.summary["communities"]) + 1, numbers).astype(float)[None]
