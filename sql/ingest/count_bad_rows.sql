select
    count(*) as bad,
    count(*) filter (excused) as excused
from bad_rows
where position >= $start and position < $stop
