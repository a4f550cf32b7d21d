-- All that the loader needs of the live file to read given ratings as `load` would.
create or replace table _core.dataset as from source._core.dataset;
create or replace table _core.users as from source._core.users;
create or replace table _core.items as from source._core.items;
insert into _core.facts from source._core.facts;
insert into _core.tags from source._core.tags;
insert into _core.item_features from source._core.item_features
