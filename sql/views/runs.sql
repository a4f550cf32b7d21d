-- One row per recent job. One that published nothing appears after the next that does.
create view runs as
select run_id, job, status, started_at, seconds, message, steps
from _core.runs
