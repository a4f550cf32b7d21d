-- One row per line that is not empty; `object` is null unless the line is a JSON object.
create table objects as
select
    line,
    text,
    case when prefix(text, '{') and json_valid(text) then text::json end as object
from (select row_number() over () as line, rtrim(texts.text, ',') as text from texts)
where text != ''
