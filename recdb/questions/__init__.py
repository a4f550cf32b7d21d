"""Ask a file's macros from Python, and get plain rows."""

from recdb.questions.arguments import Filters, History, Id, UserFilters
from recdb.questions.questions import Questions

__all__ = ["Filters", "History", "Id", "Questions", "UserFilters"]
