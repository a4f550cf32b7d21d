create or replace temp table staged_cells as
select _core.clean_id(given.id) as id, given.cells from given;

create or replace temp table bad_rows as
select
    rowid as position,
    case when $subject = 'user' then id else '' end as user_id,
    coalesce(
        _core.id_problem(if($subject = 'user', 'user', 'item'), id),
        case
            when _core.plain_integer(id) is not null then null
            when $subject = 'tmdb' then 'the TMDB id is not a whole number'
            -- One word among integers is a total, a repeated heading or the like.
            when (_core.means_missing(id) or lower(id) in ('total', 'sum', lower($heading)))
                and exists (from staged_cells where _core.plain_integer(id) is not null)
                then 'the id is missing'
        end
    ) as reason,
    id is null and coalesce(list_max(cells), '') = '' as excused
from staged_cells
where reason is not null;

select count(*) from staged_cells;
