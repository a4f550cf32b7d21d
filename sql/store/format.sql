select version_num from _core.alembic_version
