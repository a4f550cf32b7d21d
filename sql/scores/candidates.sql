-- The items that pass the filters of the one row in `asked`.
create macro _core.candidates(asked) as table
select items.*
from query_table(asked) as question
cross join _core.catalog as items
where (question.filters.genre is null or contains(items.genre_text, question.filters.genre))
    and (question.filters.min_year is null or items.year >= question.filters.min_year)
    and (question.filters.max_year is null or items.year <= question.filters.max_year)
    and items.rating_count >= coalesce(question.filters.min_ratings, 0)
    and (
        question.filters.among is null
        or items.item_id in (select unnest(listed.filters.among) from query_table(asked) as listed)
    )
    and not exists (
        from (select unnest(listed.filters.excluding) as id from query_table(asked) as listed) as ids
        where ids.id = items.item_id
    )
