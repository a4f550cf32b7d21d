-- The views and macros that recdb made. One that a user replaced has lost its comment, and stays.
with objects as (
    select 'view' as kind, database_name, schema_name, view_name as name, comment
    from duckdb_views()
    union
    select
        if(function_type = 'table_macro', 'macro table', 'macro'),
        database_name,
        schema_name,
        function_name,
        comment
    from duckdb_functions()
    where not internal
)

select kind, schema_name, name
from objects
where database_name = current_database()
    and (
        schema_name = '_core'
        or (schema_name = 'main' and comment is not null and name in (from _core.installed))
    )
