"""The report: figures of the data and the models, and one HTML page that holds them."""

from recdb.errors import RecdbError

try:
    import babel  # noqa: F401
    import jinja2  # noqa: F401
    import plotly  # noqa: F401
    import wordcloud  # noqa: F401
except ImportError as error:
    raise RecdbError(
        "The report needs more packages. In recdb's folder, run: pip install '.[report]'"
    ) from error

from recdb.jobs.report.job import Evaluation, figure, figures, write_report

__all__ = ["Evaluation", "figure", "figures", "write_report"]
