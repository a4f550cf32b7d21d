update _core.ratings as stored
set rating = contested.rating, rated_at = contested.rated_at
from contested
where contested.outcome = 'updated'
    and stored.user_key = contested.user_key
    and stored.item_key = contested.item_key;

delete from _core.ratings as stored
using contested
where contested.outcome = 'removed'
    and stored.user_key = contested.user_key
    and stored.item_key = contested.item_key;
