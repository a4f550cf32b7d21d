from collections import defaultdict
from typing import Annotated, ClassVar, Literal

import numpy as np
from pydantic import Field
from scipy.sparse import csr_array

from recdb.errors import UnsuitableDataError
from recdb.kernels.similarity import Measure, nearest_columns
from recdb.models._neighborhood import BYTES_A_LINK
from recdb.models._ratings import liking
from recdb.models.base import Model, Search
from recdb.shapes import ItemNeighbors, NeighborLists, TrainingData
from recdb.shapes.arrays import Integers

_LABELS = ("genres", "tags", "keywords", "cast", "director")
_PROSE = ("overview", "description")


class Content(Model):
    """Link items by the cosine of their words: genres, tags, keywords, cast or any other field.

    It needs no ratings, so it also serves new items. Salton and Buckley 1988, "Term-weighting
    approaches in automatic text retrieval". Time grows with the pairs of items that share a word:
    seconds for 60,000 items.
    """

    reads_item_text: ClassVar[bool] = True

    fields: str = Field(
        default="",
        description="The fields to read, separated by commas. Unset, it reads those there are of "
        "genres, tags, keywords, cast and director, with overview and description if that is "
        "genres at most; failing those, all fields.",
    )
    weighting: Literal["tfidf", "count"] = Field(
        default="tfidf", description="Whether rare words weigh more, or all words the same."
    )
    stop_words: Literal["english", "none"] = Field(
        default="english", description="Whether common English words are left out."
    )
    neighbors: Annotated[int, Search(20, 400, log=True)] = Field(
        default=100, ge=0, description="How many of the most similar each item keeps; 0 keeps all."
    )

    def fit(self, data: TrainingData) -> ItemNeighbors:
        fields = self._chosen_fields(data.text_fields)
        texts = data.item_text(fields)
        words = self._vectors(texts, fields)
        compared, rows = np.unique(self._stand_ins(texts, data.item_counts), return_inverse=True)
        starts, others, weights, _ = nearest_columns(
            words[compared].T,
            Measure("cosine"),
            self.neighbors,
            popularity=data.item_counts[compared],
        )
        entries = (np.minimum(weights, 1), compared.astype(np.int32)[others], starts)
        links = csr_array(entries, shape=(len(compared), len(texts)))[rows]
        return ItemNeighbors(
            NeighborLists(links.indptr, links.indices, links.data),
            per_candidate=False,
            vote=liking(data),
            details={"fields": fields, "terms": words.shape[1]},
        )

    def memory_needed(self, data: TrainingData) -> int:
        items = len(data.item_counts)
        return BYTES_A_LINK * items * min(self.neighbors or items, items)

    def _stand_ins(self, texts: list[str], counts: Integers) -> Integers:
        """For each item, the item whose list it takes: mostly itself.

        Thousands can share a text such as "Drama". Once the most-rated of them fill a list, the
        others are nobody's neighbours and all have the same list, so only one is compared.
        """
        stand_ins = np.arange(len(texts))
        twins: defaultdict[str, list[int]] = defaultdict(list)
        for item in np.argsort(-counts, kind="stable").tolist() if self.neighbors else ():
            alike = twins[texts[item]]
            if len(alike) <= self.neighbors:
                alike.append(item)
            stand_ins[item] = alike[-1]
        return stand_ins

    def _chosen_fields(self, present: tuple[str, ...]) -> list[str]:
        if not present:
            raise UnsuitableDataError("no item has genres, tags or other text")
        asked = [name.strip() for name in self.fields.split(",") if name.strip()]
        spelling = {name.casefold(): name for name in present}
        for name in asked:
            if name.casefold() not in spelling:
                raise UnsuitableDataError(
                    f"no item has the field {name!r}; choose from: {', '.join(present)}"
                )
        if asked:
            return [spelling[name.casefold()] for name in asked]
        chosen = [name for name in _LABELS if name in present]
        if set(chosen) <= {"genres"}:
            chosen += [name for name in _PROSE if name in present]
        return chosen or list(present)

    def _vectors(self, texts: list[str], fields: list[str]) -> csr_array:
        from sklearn.feature_extraction.text import CountVectorizer, TfidfVectorizer

        vectorizer = TfidfVectorizer if self.weighting == "tfidf" else CountVectorizer
        stop_words = None if self.stop_words == "none" else self.stop_words
        try:
            return csr_array(vectorizer(stop_words=stop_words).fit_transform(texts))
        except ValueError:  # Its only way to say that the vocabulary is empty.
            raise UnsuitableDataError(f"there are no words in {', '.join(fields)}") from None
