-- The midnight that begins a date, in any usual spelling; null if the text is no date.
create or replace macro _core.parse_day(text, day_first) as
list_transform(
    [trim(regexp_replace(text, '[-/.,\s\pZ]+', ' ', 'g'))],
    lambda words: case
        when regexp_matches(words, '^\d{4} ') then try_strptime(words, '%Y %m %d')
        when regexp_matches(words, '\pL') then try_strptime(
            words, ['%d %b %y', '%d %b %Y', '%d %B %Y', '%b %d %Y', '%B %d %Y']
        )
        when day_first then try_strptime(words, ['%d %m %y', '%d %m %Y'])
        else try_strptime(words, ['%m %d %y', '%m %d %Y'])
    end
)[1]
