"""Imports point one way."""

import ast

from debias_clr import PUBLIC_NAMES
from debias_clr.project import PACKAGE

# Each part of `lib/debias_clr/` may import those before it, and itself.
ORDER = [
    *("__init__", "errors", "project", "disk", "cores", "progress", "rounding", "lookup", "grid"),
    *("matmul", "splits", "saving", "perturbation", "locks", "results", "lazy", "fingerprint"),
    *("source_code", "keys", "store", "ablation_grid", "study", "synthetic", "sources", "folders"),
    *("cohort", "features", "debiasers", "evaluation", "fairness", "report", "check", "pipeline"),
    *("workflow", "cli"),
]


def imported_by(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, file
            for alias in node.names:
                lazy = node.module == PACKAGE.name and PUBLIC_NAMES.get(alias.name)
                yield lazy or f"{node.module}.{alias.name}"


def test_no_part_of_the_library_imports_a_later_one():
    seen, wrong = set(), []
    for file in PACKAGE.rglob("*.py"):
        part = file.relative_to(PACKAGE).parts[0].removesuffix(".py")
        seen.add(part)
        for package, other, *_ in ([*name.split("."), ""] for name in imported_by(file)):
            if package == PACKAGE.name and other in ORDER[ORDER.index(part) + 1 :]:
                wrong.append(f"{file.name} imports {other}")
    assert seen == set(ORDER) and not wrong
