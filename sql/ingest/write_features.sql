truncate _core.item_features;

insert into _core.item_features
select key, field, value
from (
    select key, field, position, value from described where list_contains($fields::varchar[], field)
    union all
    select item_key, 'tags', 0, tag from _core.tags
)
order by key, field, position, value;
