"""Run the migrations on the connection that a job hands over: always a draft, never a live file."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], version_table_schema="_core")
with context.begin_transaction():
    context.run_migrations()
