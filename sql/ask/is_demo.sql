-- The sample's users, and only they, have this column.
select count(*) > 0
from duckdb_columns()
where database_name = current_database()
    and table_name = 'user_details'
    and column_name = 'simulated_taste'
