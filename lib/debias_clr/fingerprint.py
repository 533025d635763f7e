"""Digests of code and data, so that a result is redone exactly when what made it has changed."""

import ast
import hashlib
import re
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path

from debias_clr.project import PACKAGE


def file_digest(path: Path) -> str:
    """The SHA-256 of a file; for a folder, a digest of the files at its top."""
    if path.is_dir():
        files = sorted(file for file in path.iterdir() if file.is_file())
        return text_digest(file.name + file_digest(file) for file in files)
    state = path.stat()
    return _hashed(path, state.st_size, state.st_mtime_ns, state.st_ctime_ns)


@cache
def _hashed(path: Path, *state: int) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


def model_digest(text_model: str) -> str:
    """A local model is known by its files, and one on the hub by its name."""
    return file_digest(Path(text_model)) if Path(text_model).is_absolute() else text_model


def text_digest(parts: Iterable[str]) -> str:
    return hashlib.sha256("\0".join(parts).encode()).hexdigest()


def code_digest(*modules: str, dependencies: bool = True) -> str:
    """Covers these modules, all of ours that they import, and the versions of our dependencies.

    Comments, docstrings and layout do not count, and nor do the packages of the book's theme.
    """
    code: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        name = waiting.pop()
        path = PACKAGE.parent.joinpath(*name.split(".")).with_suffix(".py")
        if name not in code and name.startswith(f"{PACKAGE.name}.") and path.is_file():
            code[name], imports = _parsed(path.read_bytes())
            waiting += imports
    parts = [code[name] for name in sorted(code)]
    if dependencies:
        parts += sorted(f"{name} {own}" for name, own in versions().items() if "sphinx" not in name)
    return text_digest(parts)


def imports_of(source: str) -> list[str]:
    return _parsed(source)[1]


@cache
def versions() -> dict[str, str]:
    required = [line for line in metadata.requires("debias-clr") or [] if "extra ==" not in line]
    names = [re.split(r"[^\w.-]", line)[0] for line in required]
    return {name: metadata.version(name) for name in names}


@cache
def _parsed(source: str | bytes) -> tuple[str, list[str]]:
    tree, imports = ast.parse(source), []
    for node in ast.walk(tree):
        if isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef):
            node.body = node.body[ast.get_docstring(node) is not None :]
        elif isinstance(node, ast.Import):
            imports += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            imports += [str(node.module), *(f"{node.module}.{alias.name}" for alias in node.names)]
    return ast.dump(tree), imports
