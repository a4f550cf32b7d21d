select count(*) > 0
from duckdb_tables()
where database_name = current_database()
    and schema_name = '_core'
    and table_name = 'alembic_version'
