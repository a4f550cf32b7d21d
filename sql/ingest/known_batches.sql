-- Under a newly declared scale, a batch is read again for the sake of its rejected rows.
select batches.digest
from _core.batches as batches
where list_contains($digests, batches.digest)
    and not (
        $new_scale
        and batches.digest in (select rejected.digest from _core.rejected_rows as rejected)
    )
