"""`debias-clr init`: a study that runs as it is, to be edited."""

import shutil
from pathlib import Path

from debias_clr.errors import InputError
from debias_clr.project import project_file
from debias_clr.synthetic import write_extract

STAYS = 400
FILES = ("study.yaml", "codes.csv")


def start_study(folder: Path) -> Path:
    if taken := [name for name in (*FILES, "extract") if (folder / name).exists()]:
        raise InputError(f"{folder} already has {', '.join(taken)}. Name a new folder")
    try:
        (folder / "extract").mkdir(mode=0o700, parents=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made: {error.strerror}") from None
    (folder / "extract" / ".gitignore").write_bytes(b"*\n")  # Real records will replace these.
    write_extract(folder / "extract", STAYS)
    for name in FILES:
        shutil.copyfile(project_file("data", "example", name), folder / name)
    return folder / FILES[0]
