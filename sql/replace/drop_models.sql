-- Their settings stay, for the next refresh to fit.
update _core.models
set active_version = null, held = false, setback = null, problem = null, tried_revision = null
