with changes as (
    select unnest(
        from_json($changes, '[{"item_id": "varchar", "rating": "double", "at": "timestamp"}]'),
        recursive := true
    )
)

from history($user) as stored
where stored.item_id::varchar not in (select item_id from changes)
union all
select _core.as_item_id(changes.item_id), items.title, changes.rating, changes."at"
from changes
left join _core.items as items on items.item_id = _core.as_item_id(changes.item_id)
where changes.rating is not null
order by rating desc, item_id
