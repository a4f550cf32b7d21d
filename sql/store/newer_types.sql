-- Tables with a column type that DuckDB 1.4 clients could not read.
select distinct schema_name || '.' || table_name
from duckdb_columns()
where database_name = 'source' and regexp_matches(data_type, '\b(VARIANT|GEOMETRY)\b')
