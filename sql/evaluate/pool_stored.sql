-- The ratings under study. `fold` is the one that tests a rating, or 0.
create table study.pool as select *, 0 as fold from _core.ratings
