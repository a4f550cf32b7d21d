-- Sorting needs the memory.
drop view keyed_ratings;
drop table incoming_ratings;
drop table if exists temp.verdicts
