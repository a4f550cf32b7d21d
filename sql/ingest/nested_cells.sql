select distinct field, cell
from staged_fields
where field != 'title' and regexp_matches(cell, '(?s)^(\[.*\]|\{.*\})$')
