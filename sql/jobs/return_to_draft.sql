-- A user's statements may have moved elsewhere, or left a transaction open, which BEGIN refuses.
use recdb.main;
begin;
commit
