-- The texts that are no item's id, and whether titles have all their words. That spares a long list
-- of unknown ids a search for each.
with strangers as (
    select distinct text
    from unnest($texts::json::varchar[]) as texts (text)
    where not exists (from _core.items where item_id = _core.as_item_id(text))
),

new_words as (
    from (select text, unnest(string_split(_core.title_keys(text)[1], ' ')) as word from strangers)
    anti join (select unnest(string_split(title_words, ' ')) as word from _core.catalog) using (word)
)

select text, text not in (select text from new_words) as has_known_words from strangers
