-- The first of a file's dates that shows each order, and the first that fits both.
with dates as (
    select
        min(position) as position,
        trim(day) as text,
        regexp_extract(day, '^\s*(\d\d?)([-/. ])+(\d\d?)[-/. ]+\d\d', ['first', 'mark', 'second'])
            as parts,
        try_cast(parts['first'] as integer) as first,
        try_cast(parts['second'] as integer) as second
    from split_times
    group by day
)

select
    arg_min(text, position) filter (first between 13 and 31 and second <= 12) as day_first,
    arg_min(text, position) filter (second between 13 and 31 and first <= 12) as month_first,
    arg_min(text, position) filter (first <= 12 and second <= 12 and first != second) as either,
    bool_and(contains(text, '.')) filter (first is not null) as dotted
from dates
