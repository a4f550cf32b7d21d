-- The time in a cell, in UTC; null if there is none. A cast to TIMESTAMP would drop an offset, and
-- one to TIMESTAMPTZ would depend on the machine's time zone.
create or replace macro _core.parse_time(cell, day_first) as
case
    when regexp_full_match(cell, '\d{4}-\d\d-\d\d([ T]\d\d:\d\d:\d\d(\.\d+)?Z?)?')
        then try_cast(cell as timestamp)
    when regexp_full_match(cell, ' *-?\d+([.,]\d+)? *')
        then _core.unix_time(try_cast(replace(cell, ',', '.') as double))
    when regexp_matches(cell, ':\d\d(\.\d+)? ?[+-]\d\d(:?[0-5]\d)? *$')
        then _core.clock_time(regexp_replace(trim(cell), ' ?[+-][\d:]+$', ''), day_first)
            - to_minutes(
                if(regexp_matches(cell, '-[\d:]+ *$'), -1, 1) * (
                    60 * regexp_extract(cell, '[+-](\d\d)[\d:]* *$', 1)::integer
                    + ('0' || regexp_extract(cell, '[+-]\d\d:?(\d*) *$', 1))::integer
                )
            )
    else _core.clock_time(regexp_replace(_core.trimmed(cell), ' ?(Z|UTC|GMT)$', ''), day_first)
end
