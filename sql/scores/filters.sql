-- The filter arguments as one value, for `candidates`.
create macro _core.filters(genre, min_year, max_year, min_ratings, among, excluding) as {
    'genre': '|' || lower(trim(genre::varchar)) || '|',
    'min_year': min_year::integer,
    'max_year': max_year::integer,
    'min_ratings': min_ratings::bigint,
    'among': list_transform(among, lambda id: _core.as_item_id(id)),
    'excluding': list_transform(excluding, lambda id: _core.as_item_id(id))
}
