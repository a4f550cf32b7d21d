create or replace temp table given_training as from source._core.ratings
