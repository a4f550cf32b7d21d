-- The titles and genres in a file of ratings. A column that differs between the rows of one item,
-- such as the titles of reviews, does not describe the item.
create or replace temp table staged_fields as
with distinct_cells as (
    select distinct _core.clean_id(id) as id, field, _core.trimmed(cell) as cell
    from (
        select id, unnest($fields::varchar[]) as field, unnest(cells) as cell
        from (select distinct id, cells from given)
    )
)

from distinct_cells
where cell is not null and id in (select distinct item_id::varchar from incoming_ratings)
qualify count(*) over (partition by field) = count(distinct id) over (partition by field)
