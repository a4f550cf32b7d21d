"""What the parts of `Database` share."""

from recdb.questions import Questions
from recdb.store.site import Site


class Part:
    def __init__(self, site: Site) -> None:
        self._site = site
        self.rows = Questions(site)
        """The same questions, answered in plain rows without pandas."""
