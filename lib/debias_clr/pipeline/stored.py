"""A pipeline on disk: JSON, safetensors, the text model and the code map. Nothing in it is run."""

import hashlib
import json
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from debias_clr.errors import InputError
from debias_clr.features.text import save_model
from debias_clr.folders import replace_folder
from debias_clr.saving import Saveable
from debias_clr.sources.locate import code_map
from debias_clr.study import Study

FORMAT = 1
MANIFEST, TEXT_MODEL = "pipeline.json", "text-model"
# What new stays need of the study, to be read and embedded as the old ones were.
SETTINGS = {
    **dict.fromkeys(("name", "public_data", "attributes", "cohort", "encoder_precision"), True),
    **dict.fromkeys(("autoencoder", "bootstrap", "audit"), True),
    "source": {"format", "date_order", "icd_version", "files", "columns", "vitals"},
}


def pseudonyms(patients: Iterable[str]) -> list[str]:
    """Enough to know a patient again. Ids that can be guessed can be found from them."""
    return [hashlib.sha256(patient.encode()).hexdigest()[:20] for patient in patients]


def write(folder: Path, study: Study, parts: Mapping[str, Saveable], contents: dict) -> None:
    """`parts` by their folders. The old pipeline stays until the new one is whole."""
    new = folder.with_name(f"{folder.name}.new")
    shutil.rmtree(new, ignore_errors=True)
    new.mkdir(mode=0o700)
    save_model(study.text_model, study.text_model_revision, new / TEXT_MODEL)
    for name, part in parts.items():
        part.save(new / name)
    if codes := code_map(study):
        ending = codes.suffixes[-2:] if codes.suffix.lower() == ".gz" else [codes.suffix]
        codes = Path(shutil.copyfile(codes, new / f"code-map{''.join(ending)}"))
    manifest = {
        "format": FORMAT,
        "study": study.model_dump(mode="json", include=SETTINGS),  # type: ignore[arg-type]
        "code_map": codes and codes.name,
        "classes": {name: type(part).__name__ for name, part in parts.items()},
    }
    text = json.dumps(manifest | contents, indent=1, default=lambda number: number.item())
    (new / MANIFEST).write_text(text + "\n", encoding="utf-8")
    replace_folder(folder, new, folder.with_name(f"{folder.name}.old"))


def read(folder: Path) -> tuple[dict, Study]:
    try:
        manifest = json.loads((folder / MANIFEST).read_bytes())
        if manifest["format"] != FORMAT:
            raise ValueError(f"it has format {manifest['format']}; this release reads {FORMAT}")
        settings = manifest["study"]
        settings["source"]["path"] = folder
        return manifest, Study.model_validate(settings)
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise InputError(
            f"{folder}: cannot be loaded as a pipeline: {error}. A run saves one in "
            "results/<study>/private/pipeline"
        ) from None
