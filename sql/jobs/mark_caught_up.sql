update _core.versions
set folded_revision = (select ratings_revision from _core.dataset)
where version_id = $version
