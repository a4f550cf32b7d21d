"""Comparing and tuning models."""

from recdb.database.base import Part


class Evaluating(Part):
    pass
