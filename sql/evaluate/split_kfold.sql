select * exclude (draw), ((row_number() over (order by draw) - 1) % $folds + 1)::integer as fold
from drawn
