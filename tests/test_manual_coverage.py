"""Nothing public is missing from the manual, and it names nothing that is gone."""

import inspect
import re
import shlex

import pytest
import typer
from manual import PAGES, examples, text_of, words_in_code

import recdb
from recdb.cli import application
from recdb.models import algorithms

COMMANDS = typer.main.get_command(application()).commands


def test_every_command_and_option_is_documented():
    assert set(COMMANDS) - words_in_code("cli.md") == set()
    documented = words_in_code(*PAGES)
    options = [each for command in COMMANDS.values() for each in command.params]
    flags = [each.opts for each in options if each.opts[0].startswith("-")]
    assert len(flags) > 100
    assert [names for names in flags if not documented.intersection(names)] == []


def test_every_macro_relation_and_column_is_documented(refreshed):
    names = refreshed.sql_rows(
        """
        select unnest([table_name, column_name]) from duckdb_columns()
        where database_name = current_database() and schema_name = 'main'
        union
        select unnest([function_name] || parameters) from duckdb_functions()
        where database_name = current_database() and schema_name = 'main'
        """
    )
    public = {name for (name,) in names.values if not name.startswith("_")}
    assert {"recommend", "among", "co_ratings", "stored_list_length"} < public
    assert public - words_in_code("sql.md") == set()


def test_every_method_is_documented():
    public = {name for name, _ in inspect.getmembers(recdb.Database) if not name.startswith("_")}
    assert {*public, *recdb.__all__} - words_in_code("python.md") == set()


@pytest.mark.parametrize("name", algorithms())
def test_every_algorithm_and_setting_is_documented(name):
    sections = re.split(r"^(?=##)", text_of("algorithms.md"), flags=re.MULTILINE)
    own = [text for text in sections if f"`{name}`" in text.partition("\n")[0]]
    assert own
    # These two hold the settings that several algorithms share.
    shared = [text for text in sections if text.startswith(("## Factors", "### `ease`"))]
    tabled = set(re.findall(r"^\| `(\w+)` \|", "".join(own + shared), re.MULTILINE))
    assert set(algorithms()[name].model_fields) - tabled == set()


def test_every_command_line_in_the_manual_parses():
    lines = [
        line
        for page in PAGES
        for example in examples(page)
        for line in re.findall(r"(?:^|bin/)recdb ([a-z].*?)(?:\",)?$", example.code, re.MULTILINE)
    ]
    assert len(lines) > 30
    for line in lines:
        name, *arguments = shlex.split(line, comments=True)
        COMMANDS[name].make_context(name, arguments)


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text_of(page)):
        target = PAGES[page].parent / (file or page)
        assert target.exists(), file
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w-]", "", h.lower().replace(" ", "-")) for h in headings]
