"""Digests of files and versions, so that a result is redone when what made it has changed."""

import ast
import hashlib
import re
from collections.abc import Iterable
from functools import cache
from importlib import metadata
from pathlib import Path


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


@cache
def versions() -> dict[str, str]:
    """Of each package that this one requires."""
    required = [line for line in metadata.requires("debias-clr") or [] if "extra ==" not in line]
    names = [re.split(r"[^\w.-]", line)[0] for line in required]
    return {name: metadata.version(name) for name in names}


def syntax_of(source: str | bytes) -> ast.Module:
    """Python source less its comments, docstrings and layout, none of which change a result."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        documented = isinstance(node, ast.Module | ast.ClassDef | ast.FunctionDef)
        if documented and ast.get_docstring(node) is not None:  # type: ignore[arg-type]
            del node.body[0]  # type: ignore[attr-defined]
    return tree
