-- Items that stood for TMDB's films give way to the user's own ids. The films' facts stay.
truncate _core.items;
truncate _core.removals;
delete from _core.facts where subject = 'item';
