-- Why this text cannot be the id of a user or an item, which `kind` names; null if it can.
create or replace macro _core.id_problem(kind, id) as
case
    when id is null or id = '' or (prefix(id, ' ') and trim(id) = '')
        then 'the ' || kind || ' id is missing'
    when strlen(id) > 1000 then 'the ' || kind || ' id is longer than 1,000 bytes'
    when contains(id, '+') and regexp_full_match(id, '\d([.,]\d+)?[eE]\+\d+')
        then 'the ' || kind || ' id ' || id || ' has lost digits to scientific notation'
end
