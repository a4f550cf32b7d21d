-- A date with or without a time of day, and with no time zone. Null for 1/2/2024 unless `day_first`
-- is given.
create or replace macro _core.clock_time(text, day_first) as
case
    when regexp_full_match(text, '\d{4}[-/]\d\d?[-/]\d\d?([ T]\d\d?:\d\d(:\d\d(\.\d+)?)?)?')
        then try_cast(text as timestamp)
    else try_strptime(
        -- Rewritten with the year first, and with single spaces between the date's parts.
        regexp_replace(
            regexp_replace(
                case
                    when regexp_matches(text, '^\d\d?[-/.]\d\d?[-/.]') then regexp_replace(
                        text,
                        '^(\d\d?)[-/.](\d\d?)[-/.](\d{4}|\d\d)\b',
                        case day_first when true then '\3 \2 \1' when false then '\3 \1 \2' end
                    )
                    when regexp_matches(text, '^\d\d?[-. ]+\pL') then regexp_replace(
                        text, '^(\d\d?)[-. ]+(\pL{3})\pL*[-., ]+(\d{4}|\d\d)\b', '\3 \2 \1'
                    )
                    when regexp_matches(text, '^\pL') then regexp_replace(
                        text, '^(\pL{3})\pL*\.? (\d\d?),? (\d{4})\b', '\3 \1 \2'
                    )
                    else regexp_replace(text, '^(\d{4})[-/.](\d\d?)[-/.]', '\1 \2 ')
                end,
                '^(\w+ \w+ \d+),?[ T]',
                '\1 '
            ),
            ' (\d\d?:\d\d)( |$)',
            ' \1:00\2'
        ),
        [
            '%y %m %d', '%y %m %d %H:%M:%S', '%y %m %d %I:%M:%S %p', '%y %b %d',
            '%Y %m %d', '%Y %m %d %H:%M:%S', '%Y %m %d %I:%M:%S %p', '%Y %m %d %H:%M:%S.%f',
            '%Y %b %d', '%Y %b %d %H:%M:%S', '%Y %b %d %I:%M:%S %p'
        ]
    )
end
