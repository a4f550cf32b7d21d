-- What users load. There are no indexes or foreign keys: they block most ALTERs, and sorted
-- tables serve point queries without them.
--
-- Only `users` and `items` hold the users' own ids, as BIGINT until a text id widens the column.
-- Every other table holds integer keys, so that text ids are as fast as numbers. A key is never
-- negative and never reused. Times are UTC.

-- One row: facts about the data as a whole.
create table _core.dataset (
    -- Ties waiting ratings to the data that they were given for; new at `load --replace`.
    dataset_id varchar not null default uuid()::varchar,
    implicit boolean not null default false,
    scale_low double,
    scale_high double,
    -- Counters that rise whenever a rating, or an item or its text, really changes.
    ratings_revision bigint not null default 0,
    items_revision bigint not null default 0,
    next_user_key integer not null default 0,
    next_item_key integer not null default 0,
    -- Whether item ids are TMDB's own, as when its metadata is loaded with no links.
    tmdb_ids boolean not null default false,
    -- The length of the tail of `ratings`.
    unsorted_ratings bigint not null default 0
);
insert into _core.dataset default values;

create table _core.users (
    user_key integer not null,
    user_id bigint not null,
    -- The ratings_revision of this user's first and latest change; null before any rating.
    first_rated_in bigint,
    last_rated_in bigint
);

create table _core.items (
    item_key integer not null,
    item_id bigint not null,
    title varchar,
    year integer,
    genres varchar[],
    imdb_id varchar,
    tmdb_id bigint
);

-- What files said about items, users and TMDB's films, one value to a row. The descriptive columns
-- of `items`, the details and the features are all derived from it, so files may come in any order.
create table _core.facts (
    -- 'item' or 'user', with their key; or 'tmdb', with TMDB's id.
    subject varchar not null,
    key bigint not null,
    field varchar not null,
    position integer not null,
    value varchar not null
);

-- Loads add a column to these two for each further column of a file.
create table _core.user_details (user_key integer not null);
create table _core.item_details (item_key integer not null);

-- Sorted by user, apart from a short tail of recent rows.
create table _core.ratings (
    user_key integer not null,
    item_key integer not null,
    rating double not null,
    rated_at timestamp
);

-- Ratings that were taken back, so that replaying an old batch cannot restore them.
create table _core.removals (
    user_key integer not null,
    item_key integer not null,
    removed_at timestamp not null
);

create table _core.tags (
    user_key integer,
    item_key integer not null,
    tag varchar not null,
    tagged_at timestamp
);

create table _core.item_features (
    item_key integer not null,
    field varchar not null,
    value varchar not null
);

create table _core.rejected_rows (
    file varchar not null,
    line bigint,
    text varchar,
    reason varchar not null,
    rejected_at timestamp not null,
    -- Whose row it is; null if its cells could not be told apart.
    user_id varchar,
    digest varchar
);

-- The files and frames that were loaded, so that loading one again changes nothing.
create table _core.batches (digest varchar not null);
