"""Comparisons of graphrec's methods by name, or of a test's own functions."""

from graphrec.evaluation import compare as by_function
from graphrec.recommend.evaluating import compare_methods


def compare(ratings, methods=("items", "popular"), *arguments, **options):
    measure = by_function.compare if isinstance(methods, dict) else compare_methods
    return measure(ratings, methods, *arguments, **options)


def evaluate(*arguments, **options):
    return compare(*arguments, **options).summary
