-- One row per user, item and tag, with its latest time.
create or replace temp table new_tags as
select keyed.*
from (
    select
        users.user_key,
        items.item_key,
        incoming.value as tag,
        max(incoming.happened_at) as tagged_at
    from incoming_tags as incoming
    join _core.items as items on items.item_id::varchar = incoming.item_id::varchar
    left join _core.users as users on users.user_id::varchar = incoming.user_id::varchar
    group by all
) as keyed
anti join _core.tags as stored
    on stored.item_key = keyed.item_key
    and stored.tag = keyed.tag
    and stored.user_key is not distinct from keyed.user_key
    and coalesce(stored.tagged_at, '-infinity') >= coalesce(keyed.tagged_at, '-infinity');

delete from _core.tags as stored
using new_tags
where stored.item_key = new_tags.item_key
    and stored.tag = new_tags.tag
    and stored.user_key is not distinct from new_tags.user_key;

insert into _core.tags from new_tags order by item_key, user_key, tag;
