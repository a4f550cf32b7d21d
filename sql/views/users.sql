-- One row per user, with whatever further columns their file had.
create view users as
select users.user_id, details.* exclude (user_key)
from _core.users as users
left join _core.user_details as details on details.user_key = users.user_key
