with objects as (
    select database_name, schema_name, table_name as name from duckdb_tables()
    union
    select database_name, schema_name, view_name from duckdb_views()
    union
    select database_name, schema_name, function_name from duckdb_functions() where not internal
)

select name
from objects
where database_name = current_database() and schema_name = 'main' and lower(name) in $names
order by name
