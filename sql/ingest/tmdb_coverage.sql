select
    count(distinct facts.key) as films,
    count(distinct items.tmdb_id) as linked
from _core.facts as facts
left join _core.items as items on items.tmdb_id = facts.key
where facts.subject = 'tmdb'
