select * exclude (draw), (draw > (select quantile_disc(draw, 1 - $share) from drawn))::integer as fold
from drawn
