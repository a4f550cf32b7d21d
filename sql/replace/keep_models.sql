-- The same ids have new keys now. Moved rows are appended, and the old ones then deleted. Every
-- user counts as new, so the catch-up folds them in.
update _core.dataset set dataset_id = (select dataset_id from old_dataset);
truncate _core.user_terms;
truncate _core.user_links;

insert into _core.item_terms
select terms.* replace (moves.new_key as item_key)
from _core.item_terms as terms
join item_moves as moves on moves.old_key = terms.item_key
order by version_id, moves.new_key;

insert into _core.item_factors
select terms.* replace (moves.new_key as item_key)
from _core.item_factors as terms
join item_moves as moves on moves.old_key = terms.item_key
order by version_id, moves.new_key;

insert into _core.item_links
select
    links.* replace (
        _core.link_source(links.version_id, sources.new_key) as source,
        sources.new_key as from_key,
        targets.new_key as to_key
    )
from _core.item_links as links
join item_moves as sources on sources.old_key = links.from_key
join item_moves as targets on targets.old_key = links.to_key
order by version_id, sources.new_key;

delete from _core.item_terms where item_key < (select next_item_key from old_dataset);
delete from _core.item_factors where item_key < (select next_item_key from old_dataset);
delete from _core.item_links where from_key < (select next_item_key from old_dataset)
