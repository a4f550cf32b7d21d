"""What every algorithm is: frozen settings with a `fit`."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import ClassVar

from pydantic import BaseModel, ConfigDict

from recdb.shapes import Shape, TrainingData


@dataclass(frozen=True)
class Search:
    """The range that `tune` tries for a setting: `Annotated[int, Search(8, 256, log=True)]`."""

    low: float
    high: float
    log: bool = False


class Model(BaseModel):
    """The fields are the settings, the docstring is the help, and the file's name is the name."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    reads_item_text: ClassVar[bool] = False
    """Whether the fit rests on item text, so that it needs no ratings and goes stale with text."""

    @abstractmethod
    def fit(self, data: TrainingData) -> Shape:
        """Fit to `data`, or raise `UnsuitableDataError` saying what it lacks."""

    def memory_needed(self, data: TrainingData) -> int:
        """About how many bytes `fit` takes beside the data."""
        return 0
