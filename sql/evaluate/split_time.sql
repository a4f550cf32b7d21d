-- Ratings of one moment stay together: in training, unless nothing would be left to test.
with moments as (select coalesce(rated_at, '-infinity') as moment from drawn),

cut as (select quantile_disc(moment, 1 - $share) as moment, max(moment) as latest from moments)

select
    drawn.* exclude (draw),
    coalesce(drawn.rated_at > cut.moment or drawn.rated_at = cut.latest, false)::integer as fold
from drawn, cut
