"""Measure and tune models on ratings that were hidden from them, away from the served file."""

from recdb.jobs.evaluate.job import Models, evaluate
from recdb.jobs.evaluate.method import Method, MethodOptions
from recdb.jobs.evaluate.trials import Budget
from recdb.jobs.evaluate.tuning import Tuning, tune

__all__ = ["Budget", "Method", "MethodOptions", "Models", "Tuning", "evaluate", "tune"]
