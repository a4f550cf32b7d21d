select distinct text
from unnest($texts::json::varchar[]) as texts (text)
where not exists (from _core.items where item_id = _core.as_item_id(text))
    and exists (from _core.items where title is not null)
