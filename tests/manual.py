"""Read the manual's pages and their fenced examples."""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]
PAGES = {page.name: page for page in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]}

_FENCED = re.compile(r"^```(\w+)\n(.*?)^```\n(?:\n```text\n(.*?)^```\n)?", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Example:
    language: str
    code: str
    output: str
    """The text block that follows it, if any."""


def text_of(page):
    return PAGES[page].read_text(encoding="utf-8")


def examples(page):
    return [Example(*parts) for parts in _FENCED.findall(text_of(page))]


def words_in_code(*pages):
    """Every name that the pages set as code."""
    text = "\n".join(map(text_of, pages))
    return set(re.findall(r"[\w-]+", " ".join(re.findall(r"`+([^`]+)`+", text))))
