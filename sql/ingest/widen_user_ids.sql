alter table _core.users alter user_id type varchar
