insert into _core.runs by name
select *
from (
    select unnest(from_json($records, '[{
        "run_id": "varchar", "job": "varchar", "status": "varchar", "started_at": "timestamp",
        "seconds": "double", "message": "varchar",
        "steps": [{
            "step": "varchar", "status": "varchar", "seconds": "double",
            "engine": "varchar", "message": "varchar"
        }]
    }]'), max_depth := 2)
)
where run_id not in (select run_id from _core.runs);

-- A schedule would otherwise grow the file for ever.
delete from _core.runs
where run_id in (select run_id from _core.runs order by started_at desc offset $kept)
