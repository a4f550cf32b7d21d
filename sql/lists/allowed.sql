with asked as (
    select _core.filters(
        $genre, $min_year, $max_year, $min_ratings,
        $among::json::varchar[], $excluding::json::varchar[]
    ) as filters
)

select item_key as key from _core.candidates('asked')
