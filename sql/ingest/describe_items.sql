-- An item's own facts, and for the fields that it lacks, those of the TMDB film it is linked to.
create or replace temp table described as
with own as (
    select key, field, position, value from _core.facts where subject = 'item'
    union all
    select items.item_key, 'tmdb_id', 1, items.item_id::varchar
    from _core.items as items, _core.dataset as dataset
    where dataset.tmdb_ids
),

linked as (
    select own.key, films.field, films.position, films.value
    from own
    join _core.facts as films on films.key = _core.plain_integer(own.value)
    where own.field = 'tmdb_id' and films.subject = 'tmdb'
)

select *, true as own from own
union all
select *, false from linked anti join own using (key, field);

update _core.items as items
set
    title = fresh.title,
    year = fresh.year,
    genres = fresh.genres,
    imdb_id = fresh.imdb_id,
    tmdb_id = fresh.tmdb_id
from (
    select
        items.item_key,
        min(value) filter (field = 'title') as title,
        coalesce(
            try_cast(min(value) filter (field = 'year' and own) as integer),
            _core.title_year(min(value) filter (field = 'title')),
            try_cast(min(value) filter (field = 'year') as integer),
            try_cast(
                regexp_extract(min(value) filter (field = 'release_date'), '\b\d{4}\b') as integer
            )
        ) as year,
        coalesce(
            list(value order by position) filter (field = 'genres'),
            case when count(*) filter (field = 'title') > 0 then [] end
        ) as genres,
        min(value) filter (field = 'imdb_id') as imdb_id,
        _core.plain_integer(min(value) filter (field = 'tmdb_id')) as tmdb_id
    from _core.items as items
    left join described on described.key = items.item_key
    group by items.item_key
) as fresh
where fresh.item_key = items.item_key;

delete from described where field in ('title', 'year', 'imdb_id', 'tmdb_id');

update _core.dataset set items_revision = items_revision + 1;
