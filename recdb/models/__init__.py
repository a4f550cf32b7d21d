"""The algorithms, one a file. Adding a file here adds an algorithm."""

import importlib
import pkgutil
from collections.abc import Mapping

from pydantic import ValidationError

from recdb.errors import RecdbError, unknown
from recdb.models.base import Model


def algorithms() -> dict[str, type[Model]]:
    """Every algorithm by name: the one concrete `Model` that each file here defines."""
    modules = (
        importlib.import_module(f"{__name__}.{found.name}")
        for found in pkgutil.iter_modules(__path__)
    )
    return {
        module.__name__.rpartition(".")[2]: member
        for module in modules
        for member in vars(module).values()
        if isinstance(member, type)
        and issubclass(member, Model)
        and member.__module__ == module.__name__
        and not member.__abstractmethods__
    }


def configure(algorithm: str, settings: Mapping[str, object]) -> Model:
    """The model of that algorithm with those settings, which may be given as text."""
    known = algorithms()
    if algorithm not in known:
        raise unknown("algorithm", algorithm, known)
    model = known[algorithm]
    for name in settings.keys() - model.model_fields.keys():
        raise unknown(f"{algorithm} setting", name, model.model_fields)
    try:
        return model.model_validate(settings)
    except ValidationError as error:
        problems = (
            f"{'.'.join(map(str, problem['loc'][:1]))}={problem['input']!r}: {problem['msg']}"
            for problem in error.errors()
        )
        raise RecdbError(f"Bad {algorithm} setting {'; '.join(problems)}.") from None
