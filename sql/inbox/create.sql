-- SQLite. What is not in the DuckDB file yet: single ratings, and runs that published nothing.
pragma journal_mode = wal;
pragma user_version = 1;

create table identity (inbox_id text not null);
insert into identity values (lower(hex(randomblob(16))));

-- Without AUTOINCREMENT, SQLite would reuse the positions of drained rows.
create table changes (
    position integer primary key autoincrement,
    dataset_id text not null,
    user_id text not null,
    item_id text not null,
    -- Null takes a rating back.
    rating real,
    changed_at text not null
);
create index changes_by_user on changes (user_id);

create table runs (run_id text primary key, record text not null);
