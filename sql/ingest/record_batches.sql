insert into _core.batches
select unnest($remembered::varchar[]) except select digest from _core.batches;

-- A batch that is read again replaces its rejected rows.
create or replace temp table rejects_differ as
with stored as (
    select line, text, reason, digest
    from _core.rejected_rows
    where list_contains($digests::varchar[], digest)
),

fresh as (select line, text, reason, digest from rejects)

select exists ((from stored except from fresh) union all (from fresh except from stored)) as differ;

delete from _core.rejected_rows
where list_contains($digests::varchar[], digest) and (from rejects_differ);

insert into _core.rejected_rows by name
select *, _core.utc_now() as rejected_at from rejects where (from rejects_differ);

from rejects_differ;
