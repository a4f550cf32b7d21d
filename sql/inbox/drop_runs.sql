delete from runs where run_id in (select value from json_each(:run_ids))
