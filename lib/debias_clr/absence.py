"""Why there is no result, passed on as a value, so that the rest of a study goes on."""

from collections.abc import Callable
from typing import Any

from debias_clr.errors import TooFewError


def attempt(make: Callable[..., Any], /, *arguments: Any, **options: Any) -> Any:
    """The result; or the `TooFewError` that it raises, or that one of `arguments` is."""
    for argument in arguments:
        if isinstance(argument, TooFewError):
            return argument
    try:
        return make(*arguments, **options)
    except TooFewError as reason:
        return reason
