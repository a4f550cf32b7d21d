-- Replace the fields that have changed. Gives how many items, users and films that concerns.
create or replace temp table keyed_facts as
select
    incoming.subject,
    coalesce(keys.key, _core.plain_integer(incoming.id)) as key,
    incoming.field,
    incoming.position,
    incoming.value
from incoming_facts as incoming
left join (
    select 'user' as subject, user_id::varchar as id, user_key as key from _core.users
    union all
    select 'item', item_id::varchar, item_key from _core.items
) as keys using (subject, id)
qualify file_number = max(file_number) over (partition by incoming.subject, incoming.id, field);

create or replace temp table changed_fields as
select distinct subject, key, field
from keyed_facts as incoming
full join (from _core.facts semi join keyed_facts using (subject, key, field)) as stored
    using (subject, key, field, position)
where incoming.value is distinct from stored.value;

delete from _core.facts as stored
using changed_fields as changed
where stored.subject = changed.subject
    and stored.key = changed.key
    and stored.field = changed.field;

insert into _core.facts
from keyed_facts
semi join changed_fields using (subject, key, field)
where value is not null
order by subject, field, key, position;

select subject, count(distinct key) from changed_fields group by subject;
