"""Small parts of messages."""

from typing import Any


def counted(amount: int, plural: str) -> str:
    return f"{amount:,} {plural.removesuffix('s') if amount == 1 else plural}"


def printable(text: str) -> str:
    """Users' text on one line, without the control characters that a terminal would obey."""
    # The two joiners do not print, but shape Persian words and emoji.
    return "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in text)


class ShownAsText:
    """A notebook shows it as `print` would."""

    def _repr_pretty_(self, printer: Any, cycle: bool) -> None:
        printer.text(str(self))
