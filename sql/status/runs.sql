select run_id, job, status, started_at, seconds, message, steps from main.runs
