-- One row per factor model and user.
create view user_factors as
select served.model_name, users.user_id, terms.factors, terms.bias
from _core.user_terms as terms
join _core.served as served using (version_id)
join _core.users as users using (user_key)
where served.shape = 'factors'
