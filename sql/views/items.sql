-- One row per item, rated or not, with whatever further columns its files had.
create view items as
select
    items.item_id,
    items.title,
    items.year,
    items.genres,
    items.imdb_id,
    items.tmdb_id,
    details.* exclude (item_key)
from _core.items as items
left join _core.item_details as details on details.item_key = items.item_key
