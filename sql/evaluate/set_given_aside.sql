-- Clear the way for the next file, even if it is the same one.
create or replace temp table given_training as from _core.ratings;
truncate _core.ratings;
truncate _core.batches
