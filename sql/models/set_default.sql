delete from _core.default_models where question = $question;
insert into _core.default_models values ($question, $name)
