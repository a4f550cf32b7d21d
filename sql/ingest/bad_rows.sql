select position - $start as position, user_id, reason
from bad_rows
where position >= $start and position < $stop
order by $worst_first and excused is true, position
limit $most
