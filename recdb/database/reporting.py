"""The report and its figures. They need the `report` extra."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, cast

from recdb.database.base import Part

if TYPE_CHECKING:
    from pandas import DataFrame
    from plotly.graph_objects import Figure

    from recdb.database.evaluating import Evaluating
    from recdb.jobs.report import Evaluation


class Reporting(Part):
    def report(self, path: str | PathLike[str], evaluate: "bool | DataFrame" = False) -> None:
        """Write one HTML page about the data and the models, which works offline.

        `evaluate` adds the model comparison: True runs it, or pass what `evaluate()` returned.
        """
        from recdb.jobs.report import write_report

        write_report(self._site, Path(path).expanduser(), self._evaluation(evaluate))

    def figures(self, evaluate: "bool | DataFrame" = False) -> dict[str, "Figure"]:
        """The report's Plotly figures by name, less those that there is no data for."""
        from recdb.jobs.report import figures

        return figures(self._site, self._evaluation(evaluate))

    def figure(self, name: str, evaluate: "bool | DataFrame" = True) -> "Figure":
        """One of the report's figures. Only "model_comparison" heeds `evaluate`."""
        from recdb.jobs.report import figure

        return figure(self._site, name, self._evaluation(name == "model_comparison" and evaluate))

    def _evaluation(self, evaluate: "bool | DataFrame") -> "Evaluation":
        if isinstance(evaluate, bool):
            return cast("Evaluating", self).evaluate if evaluate else lambda: None
        return lambda: evaluate
