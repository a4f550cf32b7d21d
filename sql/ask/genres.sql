select array(select distinct unnest(genres) as genre from _core.items order by genre) as genres
