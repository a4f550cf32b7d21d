"""Bring users' data into a draft: files, frames and queries, single ratings, and erasure."""

from recdb.jobs.load.forgetting import forget_user, wipe_data
from recdb.jobs.load.job import load
from recdb.jobs.load.merging import Change, apply_changes
from recdb.jobs.load.request import Input, LoadRequest, parse_columns, parse_scale
from recdb.jobs.load.summary import LoadSummary, RejectedRow

__all__ = [
    "Change",
    "Input",
    "LoadRequest",
    "LoadSummary",
    "RejectedRow",
    "apply_changes",
    "forget_user",
    "load",
    "parse_columns",
    "parse_scale",
    "wipe_data",
]
