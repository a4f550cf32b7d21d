-- Active versions that have not heard of the latest ratings.
select versions.version_id, served.shape, served.has_biases, versions.folded_revision
from _core.served as served
join _core.versions as versions using (version_id)
where versions.folded_revision < (select ratings_revision from _core.dataset)
order by versions.folded_revision
