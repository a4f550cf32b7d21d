select coalesce(described.text, '') as text
from _core.items as items
left join (
    select item_key, string_agg(value, ' ' order by rowid) as text
    from _core.item_features
    where field in $fields
    group by item_key
) as described using (item_key)
order by items.item_id
