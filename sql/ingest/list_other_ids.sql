insert into arriving_ids
select 'user', user_id::varchar from incoming_tags where user_id is not null
union
select 'item', item_id::varchar from incoming_tags
union
select if(subject = 'tmdb', 'item', subject), id
from incoming_facts
where subject != 'tmdb' or $tmdb_ids
