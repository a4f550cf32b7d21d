-- One row per item, with all that filters, searches and tie-breaks need.
create or replace table _core.catalog as
select
    items.item_key,
    items.item_id,
    row_number() over (order by items.item_id)::integer as id_order,
    items.title,
    ' ' || _core.words(items.title) || ' ' as title_words,
    items.year,
    items.genres,
    '|' || lower(array_to_string(items.genres, '|')) || '|' as genre_text,
    coalesce(stats.rating_count, 0) as rating_count,
    stats.rating_mean
from _core.items as items
left join _core.item_stats as stats using (item_key)
order by items.item_key
