from similar_items(
    $item, n := $n, model := $model,
    genre := $genre, min_year := $min_year, max_year := $max_year, min_ratings := $min_ratings,
    among := $among::json::varchar[], excluding := $excluding::json::varchar[],
    skip := $skip
)
