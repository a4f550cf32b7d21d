-- Each model keeps its active version and the one before it, for rollback.
create temp table kept_versions as
select versions.version_id
from _core.versions as versions
join _core.models as models using (model_name)
where versions.version_id <= models.active_version
qualify row_number() over (partition by model_name order by versions.version_id desc) <= 2;

delete from _core.versions where version_id not in (from kept_versions);
delete from _core.item_terms where version_id not in (from kept_versions);
delete from _core.item_factors where version_id not in (from kept_versions);
delete from _core.item_links where version_id not in (from kept_versions);
delete from _core.user_terms where version_id not in (from kept_versions);
delete from _core.user_links where version_id not in (from kept_versions);
drop table kept_versions
