create or replace temp table export_rows as
select
    _core.clean_id(item_id) as item_id,
    _core.imdb_id(imdb_id) as imdb_id,
    _core.plain_integer(_core.clean_id(tmdb_id)) as tmdb_id,
    _core.trimmed(title) as title,
    _core.trimmed(original_title) as original_title,
    coalesce(try_cast(year as integer), _core.title_year(_core.trimmed(title))) as year,
    _core.parse_number(rating) as rating,
    _core.trimmed(kind) as kind
from given
