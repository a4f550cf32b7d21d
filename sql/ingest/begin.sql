-- What has passed its checks and waits to be stored. `staged_events` is renamed to the first two.
create or replace temp table incoming_ratings (
    user_id bigint, item_id bigint, value double, happened_at timestamp
);
create or replace temp table incoming_tags (
    user_id bigint, item_id bigint, value varchar, happened_at timestamp
);
-- A null value clears the field. Of two files that give a field, the later one counts.
create or replace temp table incoming_facts (
    file_number integer, subject varchar, id varchar, field varchar, position integer, value varchar
);
create or replace temp table arriving_ids (subject varchar, id varchar);
