-- One row per user-neighbour model, user and neighbour of that user.
create view user_similarity as
select
    served.model_name,
    users.user_id,
    others.user_id as other_user_id,
    links.weight::double as similarity,
    links.co_rating_count
from _core.user_links as links
join _core.served as served using (version_id)
join _core.users as users on users.user_key = links.to_key
join _core.users as others on others.user_key = links.from_key
