select item_key as key, coalesce(prior, 'nan') as prior, coalesce(bias, 0) as bias
from _core.item_terms
where version_id = $version
