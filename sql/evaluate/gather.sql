-- All else that folds are built from, so that the live file can be let go.
-- Draws come from ids, so that a split does not depend on the order in which data was loaded.
create table study.users as
select user_key, user_id, md5_number_lower(concat('user ', $seed, ' ', user_id)) as draw
from _core.users;

create table study.items as
select *, md5_number_lower(concat('item ', $seed, ' ', item_id)) as draw from _core.items;

create table study.dataset as from _core.dataset;
create table study.tags as from _core.tags;
create table study.item_features as from _core.item_features;

-- Sums over groups of users. A metric is its totals over its weights.
create table study.terms (
    model varchar, fold integer, metric varchar, bucket integer, total double, weight double
)
