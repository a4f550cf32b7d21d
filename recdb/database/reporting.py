"""The report and its figures."""

from recdb.database.base import Part


class Reporting(Part):
    pass
