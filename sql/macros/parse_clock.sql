-- How long after midnight UTC a time of day such as ' 6:30 PM' or 'T18:30:00+02:00' is; null if the
-- text is neither that nor empty. A cast to TIMESTAMP would drop the offset, and one to TIMESTAMPTZ
-- would depend on the machine's time zone.
create or replace macro _core.parse_clock(text) as
list_transform(
    [
        regexp_extract(
            upper(text),
            '^[ T]([01]?\d|2[0-3]):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?\pZ?(AM|PM)?'
                || ' ?(?:Z|UTC|GMT)?(?:([+-])([01]\d):?([0-5]\d)?)?\s*$',
            ['hour', 'minute', 'second', 'half', 'sign', 'zone_hour', 'zone_minute']
        )
    ],
    lambda parts: case
        when text = '' then interval 0 seconds
        when parts['hour'] != '' then
            to_hours(
                case parts['half']
                    when 'AM' then try_cast(parts['hour'] as integer) % 12
                    when 'PM' then try_cast(parts['hour'] as integer) % 12 + 12
                    else try_cast(parts['hour'] as integer)
                end
            )
            + to_minutes(try_cast(parts['minute'] as integer))
            + to_seconds(coalesce(try_cast(parts['second'] as double), 0))
            - to_minutes(
                if(parts['sign'] = '-', -1, 1) * (
                    60 * coalesce(try_cast(parts['zone_hour'] as integer), 0)
                    + coalesce(try_cast(parts['zone_minute'] as integer), 0)
                )
            )
    end
)[1]
