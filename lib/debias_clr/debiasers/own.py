"""The debiasers that a study file names under `debiasers`."""

import pkgutil
import sys
from collections.abc import Mapping
from typing import Any

from debias_clr.errors import InputError
from debias_clr.study import OwnDebiaser


def make_importable(named: Mapping[str, OwnDebiaser]) -> None:
    """Let Python find modules beside the study file. Nothing is imported yet."""
    for own in named.values():
        if own.folder and str(own.folder) not in sys.path:
            sys.path.append(str(own.folder))


def own_debiasers(named: Mapping[str, OwnDebiaser]) -> dict[str, Any]:
    """Import each class of `study.debiasers`, and return it with its parameters, by its name."""
    make_importable(named)
    made = {}
    for name, own in named.items():
        try:
            made[name] = pkgutil.resolve_name(own.kind)(**own.parameters)
        except Exception as error:
            raise InputError(
                f"debiasers.{name}: `{own.kind}` could not be made: {type(error).__name__}: "
                f"{error}. Its module must be installed, or lie beside the study file under a "
                "name that no installed module has"
            ) from None
        if not (hasattr(made[name], "fit") and hasattr(made[name], "transform")):
            raise InputError(f"debiasers.{name}: `{own.kind}` needs `fit` and `transform`")
    return made
