insert into incoming_facts
with separators as (
    -- Where a column uses pipes, its commas are part of the names.
    select field, if(bool_or(contains(cell, '|')), '\|', '[,;]') as separator
    from staged_fields
    anti join nested using (field, cell)
    where list_contains($list_fields, field)
    group by field
),

lists as (
    select
        id,
        field,
        case
            when nested.parts is not null then nested.parts
            when field = 'imdb_id' then [_core.imdb_id(cell)]
            when field = 'tmdb_id' then [_core.plain_integer(_core.clean_id(cell))::varchar]
            when field = 'year' then [regexp_extract(cell, '^([1-9]\d{2,3})\b', 1)]
            -- The flattened copy of TMDB's films has only spaces between genres.
            when field = 'genres' and $subject = 'tmdb' and not regexp_matches(cell, '[|,;]')
                then regexp_extract_all(cell, 'Science Fiction|TV Movie|\S+')
            when separator = '\|' then string_split(cell, '|')
            when separator is not null then regexp_split_to_array(cell, '[,;]')
            else [cell]
        end as parts
    from staged_fields
    left join nested using (field, cell)
    left join separators using (field)
),

cleaned as (
    select
        id,
        field,
        list_filter(
            list_transform(parts, lambda part: trim(part)),
            lambda part: part != ''
                and not (field = 'genres' and part in ('(no genres listed)', 'unknown', '\N'))
        ) as parts
    from lists
)

select $file_number, $subject, id, field, generate_subscripts(kept, 1), unnest(kept)
from (select id, field, if(len(parts) > 0, parts, [null]) as kept from cleaned)
