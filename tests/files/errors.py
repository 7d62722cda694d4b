"""Catch the error that a call must raise."""

import pytest

from chartgen import ChartgenError


def error_of(function, *arguments, **options):
    """Give the diagnostic of the error."""
    with pytest.raises(ChartgenError) as caught:
        function(*arguments, **options)
    return caught.value.diagnostic


def code_and_place(function, *arguments, **options):
    error = error_of(function, *arguments, **options)
    return error.code, str(error.place)
