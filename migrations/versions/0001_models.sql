-- What jobs compute from the data, and their own records.

-- One row: settings, and how far each job has come.
create table _core.state (
    min_co_ratings integer not null default 5,
    max_co_rated_items integer not null default 2000,
    stored_list_length integer not null default 20,
    co_rating_threshold integer,
    -- The ratings_revision that the summaries reflect.
    summarized_revision bigint not null default 0,
    -- What co_ratings and the stored lists were computed from. Null asks for new ones.
    co_ratings_revision bigint,
    lists_revision bigint,
    lists_version integer,
    -- The inbox that was last drained and how far, published with the rows themselves.
    inbox_id varchar,
    inbox_position bigint not null default 0,
    next_version_id integer not null default 1
);
insert into _core.state default values;

create table _core.item_stats (
    item_key integer not null,
    rating_count bigint not null,
    rating_mean double not null,
    rating_stddev double
);

create table _core.user_stats (
    user_key integer not null,
    rating_count bigint not null,
    rating_mean double not null,
    rating_stddev double,
    rating_max double not null
);

-- Each pair once.
create table _core.co_ratings (
    item_key integer not null,
    other_key integer not null,
    co_rating_count integer not null
);

create table _core.models (
    model_name varchar not null,
    algorithm varchar not null,
    -- JSON. Only the settings that were given, so that the rest follow recdb's defaults.
    settings varchar not null,
    active_version integer,
    held boolean not null,
    -- Set up by refresh and not by a user, so skipped quietly while the data cannot feed it.
    standard boolean not null,
    -- Kept after drop-model, so that refresh does not set a standard model up again.
    dropped boolean not null,
    -- How the latest fit went wrong (skipped, refused or failed), why, and on which data.
    setback varchar,
    problem varchar,
    tried_revision bigint
);

create table _core.default_models (question varchar not null, model_name varchar not null);

-- Settings, parameters and details are JSON.
create table _core.versions (
    version_id integer not null,
    model_name varchar not null,
    algorithm varchar not null,
    settings varchar not null,
    full_settings varchar not null,
    shape varchar not null,
    parameters varchar not null,
    details varchar not null,
    reads_item_text boolean not null,
    fitted_at timestamp not null,
    fit_seconds double not null,
    -- What the data was like, for the gate: its size, and the means of the most rated items.
    rating_count bigint not null,
    item_means struct(item_id varchar, rating_mean double)[] not null,
    ratings_revision bigint not null,
    items_revision bigint not null,
    -- Users whose ratings changed up to this revision have been folded in.
    folded_revision bigint not null
);

-- The four shapes. Each version's rows stand together, sorted by the next column.
create table _core.item_terms (
    version_id integer not null,
    item_key integer not null,
    prior double,
    bias double
);

create table _core.item_factors (
    version_id integer not null,
    item_key integer not null,
    bias double not null,
    factors float[] not null
);

create table _core.user_terms (
    version_id integer not null,
    user_key integer not null,
    bias double not null,
    factors float[]
);

-- A rating of `from_key` speaks for `to_key`. Their biases are repeated here to save joins.
create table _core.item_links (
    -- The next two columns as one number.
    source bigint not null,
    version_id integer not null,
    from_key integer not null,
    to_key integer not null,
    weight float not null,
    co_rating_count integer,
    from_bias double,
    to_bias double
);

-- The ratings of `from_key` speak to the user `to_key`, by which the rows are sorted.
create table _core.user_links (
    version_id integer not null,
    to_key integer not null,
    from_key integer not null,
    weight float not null,
    co_rating_count integer
);

create table _core.stored_lists (
    user_key integer not null,
    rank integer not null,
    item_key integer not null,
    score double not null,
    source varchar not null
);

create table _core.runs (
    run_id varchar not null,
    job varchar not null,
    status varchar not null,
    started_at timestamp not null,
    seconds double not null,
    message varchar,
    steps struct(step varchar, status varchar, seconds double, engine varchar, message varchar)[]
);

-- Files taken from a watched folder, so that each is loaded once.
create table _core.watched_files (fingerprint varchar not null);

-- The views and macros that recdb made in `main`, to tell them from users' own.
create table _core.installed (name varchar not null);
