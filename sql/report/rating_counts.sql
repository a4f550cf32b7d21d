-- One row per rating that was given, for scales that have few.
select rating, count(*) as amount
from _core.ratings
group by rating
order by rating
