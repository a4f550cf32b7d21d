select count(*) from _core.ratings
