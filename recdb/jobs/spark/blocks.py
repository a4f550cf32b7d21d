"""Columns of the rating matrix in blocks, so that a task can compare one block with another."""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from pathlib import Path
from typing import Self

import numpy as np
from scipy.sparse import csr_array

from recdb.jobs.spark.cluster import Cluster
from recdb.jobs.spark.files import map_scratch, numbered, write_scratch
from recdb.jobs.spark.parts import Parts
from recdb.kernels.runs import starts_of
from recdb.shapes.arrays import Integers, by_entry
from recdb.shapes.training_data import Values


@dataclass(frozen=True)
class Blocks:
    """The columns are dealt out like cards: the one of rank r goes to block r % count."""

    path: Path
    parts: int
    count: int
    columns: int
    rows: int

    @classmethod
    def deal(
        cls,
        cluster: Cluster,
        parts: Parts,
        values: Values,
        order: Integers,
        users: int,
        of_users: bool = False,
    ) -> Self:
        """Blocks of the items in `order`, or of those users. The other side gives the rows."""
        size, rows = (users, parts.items) if of_users else (parts.items, users)
        count = min(parts.count, len(order))
        blocks = cls(cluster.new_path("blocks"), parts.count, count, len(order), rows)
        rank_of = np.full(size, -1, np.int32)
        rank_of[order] = np.arange(len(order))

        def deal_part(number: int) -> None:
            part = parts.load(number)
            matrix = values(part.ratings)
            cells = matrix.indices, by_entry(matrix, part.users.astype(np.int32))
            columns, rows = cells[::-1] if of_users else cells
            ranks = rank_of[columns]
            block_of = np.where(ranks < 0, count, ranks % count).astype(np.uint16)
            starts = starts_of(np.bincount(block_of, minlength=count)[:count])
            dealt = np.argsort(block_of, kind="stable")[: starts[-1]]
            write_scratch(
                numbered(blocks.path, number),
                starts=starts,
                places=ranks[dealt] // count,
                rows=rows[dealt],
                values=matrix.data[dealt],
            )

        cluster.each(deal_part, parts.count)
        return blocks

    @property
    def pairs(self) -> list[tuple[int, int]]:
        """Every two blocks, and each with itself."""
        return list(combinations_with_replacement(range(self.count), 2))

    def ranks(self, block: int) -> Integers:
        return np.arange(block, self.columns, self.count, dtype=np.int32)

    def side_by_side(self, one: int, other: int) -> csr_array:
        """Rows × the columns of one block and then, if it is another, those of the other."""
        places, rows, values, width = [], [], [], 0
        for block in dict.fromkeys((one, other)):
            for part in range(self.parts):
                stored = map_scratch(numbered(self.path, part))
                entries = slice(*stored["starts"][block : block + 2])
                places.append(stored["places"][entries] + width)
                rows.append(stored["rows"][entries])
                values.append(stored["values"][entries])
            width += len(self.ranks(block))
        cells = np.concatenate(rows), np.concatenate(places)
        return csr_array((np.concatenate(values), cells), shape=(self.rows, width))

    def remove(self) -> None:
        for part in range(self.parts):
            numbered(self.path, part).unlink()
