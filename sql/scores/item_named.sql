-- One row: the item in `asked`, which must be known.
create macro _core.item_named(asked) as table
select
    coalesce(items.item_key, error(concat(
        'recdb: Unknown item ''', question.item_text, '''. Look ids up by title with find_items.'
    ))) as item_key
from query_table(asked) as question
left join _core.items as items on items.item_id = _core.as_item_id(question.item_text)
