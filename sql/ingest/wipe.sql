truncate _core.ratings;
truncate _core.removals;
truncate _core.tags;
truncate _core.users;
truncate _core.items;
truncate _core.facts;
truncate _core.item_features;
truncate _core.rejected_rows;
truncate _core.batches;
create or replace table _core.user_details (user_key integer not null);
create or replace table _core.item_details (item_key integer not null);
alter table _core.users alter user_id type bigint using null;
alter table _core.items alter item_id type bigint using null;

update _core.dataset
set
    dataset_id = default,
    implicit = default,
    scale_low = default,
    scale_high = default,
    tmdb_ids = default,
    unsorted_ratings = default,
    ratings_revision = ratings_revision + 1,
    items_revision = items_revision + 1;
