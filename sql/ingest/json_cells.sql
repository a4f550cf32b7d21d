select line, json_extract_string(object, $1::varchar[]) as cells
from objects
where object is not null
order by line
