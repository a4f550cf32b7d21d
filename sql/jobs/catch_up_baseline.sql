insert into _core.item_terms (version_id, item_key, bias)
select $version, item_key, 0
from _core.items
where item_key not in (select item_key from _core.item_terms where version_id = $version);

insert into _core.user_terms
with changed_ratings as (
    from _core.ratings
    where user_key in (select user_key from _core.users where last_rated_in > $since)
)

from _core.baseline_terms('changed_ratings')
where version_id = $version
order by user_key
