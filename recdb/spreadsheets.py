"""Keep users' text from running as a formula when a CSV file is opened in a spreadsheet."""

import re

FORMULA = r"^[=+\-@\t\r]"
"""How text that a spreadsheet would run begins."""


def as_cell(value: object) -> object:
    """A quote in front keeps text as text. Numbers pass, the negative ones too."""
    return re.sub(FORMULA, r"'\g<0>", value) if isinstance(value, str) else value
