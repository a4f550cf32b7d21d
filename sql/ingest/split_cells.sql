-- One row per id and field, from the last row that has the id. Gives the number of earlier ones.
delete from staged_cells where rowid in (select position from bad_rows);

create or replace temp table staged_fields as
select id, field, _core.trimmed(cell) as cell
from (
    select id, unnest($fields::varchar[]) as field, unnest(cells) as cell
    from staged_cells
    where rowid in (select max(rowid) from staged_cells group by id)
);

select count(*) - count(distinct id) from staged_cells;
