"""Where results go."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self


def results_root(beside: Path) -> Path:
    return Path(os.environ.get("DEBIAS_CLR_RESULTS") or beside / "results").resolve()


def store_folder(root: Path) -> Path:
    return Path(os.environ.get("DEBIAS_CLR_STORE") or root / ".store")


@dataclass(frozen=True)
class Folders:
    top: Path

    @classmethod
    def create(cls, root: Path, name: str) -> Self:
        folders = cls(root / name)
        folders.private.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Keeps results out of git in whichever repository they are made.
        (folders.top / ".gitignore").write_text("*\n")
        return folders

    @property
    def private(self) -> Path:
        return self.top / "private"

    @property
    def pipeline(self) -> Path:
        return self.private / "pipeline"

    @property
    def public(self) -> Path:
        return self.top / "public"

    @property
    def book(self) -> Path:
        return self.top / "book"
