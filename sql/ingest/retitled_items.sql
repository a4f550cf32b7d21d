-- Items with two titles, stored or incoming, their own or TMDB's, that share no name.
with facts (file_number, subject, id, field, value) as (
    select 0, 'item', item_id::varchar, 'title', title
    from _core.items
    where $keeps_items
    union all
    select 0, 'item', item_id::varchar, 'tmdb_id', tmdb_id::varchar
    from _core.items
    where $keeps_items
    union all
    select 0, subject, key::varchar, field, value
    from _core.facts
    where subject = 'tmdb' and field = 'title'
    union all
    select file_number, subject, id, field, value from incoming_facts
),

titles as (
    select id, value as title, file_number
    from facts
    where subject = 'item' and field = 'title' and value is not null
    union all
    select links.id, films.value, greatest(links.file_number, films.file_number)
    from facts as links
    join facts as films on films.id = links.value
    where links.subject = 'item' and links.field = 'tmdb_id'
        and films.subject = 'tmdb' and films.field = 'title' and films.value is not null
),

-- Each file is held against the earliest title that the item has.
compared as (
    select
        id,
        title as new,
        file_number,
        first_value(title) over by_age as old,
        row_number() over by_age as age
    from titles
    window by_age as (partition by id order by file_number, title)
    qualify age > 1 and file_number > 0
),

judged as (
    select
        *,
        case
            when old = new then false
            else not list_has_any(_core.title_keys(old), _core.title_keys(new))
        end as differs
    from compared
)

select
    count(distinct id) as compared,
    count(distinct id) filter (differs) as retitled,
    (select count(title) from _core.items) as titled,
    arg_min([id, old, new], (strlen(id), id)) filter (differs) as example
from judged
group by file_number
order by retitled desc
limit 1
