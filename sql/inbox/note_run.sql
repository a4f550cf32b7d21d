insert or replace into runs values (:run_id, :record)
