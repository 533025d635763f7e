"""From new stays to debiased embeddings, and to an audit of them."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import pandas as pd

from debias_clr.cohort.build import build_cohort
from debias_clr.cohort.cohort import Cohort, written_in
from debias_clr.debiasers.debias_clr import DebiasCLR
from debias_clr.debiasers.debias_clr_plus import DebiasCLRPlus
from debias_clr.debiasers.linear_erasers import Leace
from debias_clr.debiasers.variants import HeadedDebiasCLR
from debias_clr.errors import InputError, TooFewError
from debias_clr.fairness.risk_model import RiskModel
from debias_clr.features.autoencoder import VitalAutoencoder
from debias_clr.features.layout import as_frame, side_by_side, texts_of
from debias_clr.features.phenotypes import Phenotyper
from debias_clr.features.series import resample
from debias_clr.features.text import embed_texts
from debias_clr.folders import find_folders, results_root
from debias_clr.pipeline import monitor, stored
from debias_clr.pipeline.slices import by_slice
from debias_clr.report.release import released
from debias_clr.sources.files import with_columns
from debias_clr.stages.dataset import KINDS, Dataset
from debias_clr.stages.rows import count_among
from debias_clr.study import Sample, load_study

# The only classes that a saved pipeline can name.
CLASSES: Mapping[str, Any] = {
    kind.__name__: kind
    for kind in (
        DebiasCLR,
        HeadedDebiasCLR,
        DebiasCLRPlus,
        Leace,
        RiskModel,
        VitalAutoencoder,
        Phenotyper,
    )
}


def load_pipeline(path: str | Path) -> "Pipeline":
    """From its folder, or from the study file whose run saved it."""
    path = Path(path)
    if not path.is_file():
        return Pipeline(path.resolve())
    study = load_study(path)
    folder = find_folders(results_root(Path.cwd()), study, path).pipeline
    pipeline = Pipeline(folder.resolve())
    if pipeline.study.name != study.name:
        raise InputError(f"{folder} holds the pipeline of another study. Run {path} first")
    return pipeline


class Pipeline:
    """`stays` is a folder in the study's format, a study file that describes one, or from `read`.

    `attribute` and `method` choose the debiaser. By default they are the study's first.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._manifest, self.study = stored.read(folder)

    def read(self, stays: str | Path | Cohort, groups: bool = False) -> Cohort:
        """Under the study's filter and code map. Attributes are read only for `groups`."""
        if isinstance(stays, Cohort):
            return stays
        source, attributes = (
            self.study.source.model_copy(update={"path": Path(stays)}),
            self.study.attributes,
        )
        if Path(stays).is_file():
            own = load_study(stays)
            values = {each.column: each.values for each in own.attributes if each.values}
            source = own.source
            attributes = tuple(
                a.model_copy(update={"values": values.get(a.column, a.values)}) for a in attributes
            )
        if not groups:
            attributes = tuple(
                each for each in attributes if each.column in self.study.cohort.where
            )
        codes = self._manifest["code_map"] and self._folder / self._manifest["code_map"]
        return build_cohort(source, codes, attributes, Sample(), self.study.cohort, new=True)

    def apply(
        self, stays: str | Path | Cohort, attribute: str | None = None, method: str | None = None
    ) -> pd.DataFrame:
        """The debiased embeddings, indexed by `stay_id`."""
        debiaser = self._part(self.choice(attribute, method)["debiaser"])
        data = self._features(self.read(stays))
        return as_frame(debiaser.transform(data.X), data.stays, data.blocks)

    def audit(
        self, stays: str | Path | Cohort, attribute: str | None = None, method: str | None = None
    ) -> pd.DataFrame:
        """A long-form table that may be shared, by default of every attribute that has a debiaser.

        Patients that the debiasers were fitted on are left out, and counted.
        """
        study, entries = self.study, self._manifest["debiasers"]
        fitted = dict.fromkeys(entry["attribute"] for entry in entries if "status" not in entry)
        choices = [
            self.choice(each, method) for each in ([attribute] if attribute else fitted or [None])
        ]
        data = self._with_phenotypes(self._features(self.read(stays, groups=True)))
        seen = pd.Index(stored.pseudonyms(data.patients)).isin(self._manifest["fitted_on"])
        if seen.all():
            raise TooFewError("All these patients were seen in fitting, so none can be audited")
        unseen, parts = data.subset(~seen), []
        for chosen in choices:
            measure = partial(
                monitor.measure,
                attribute=chosen["attribute"],
                model=self._part(chosen["model"]),
                draws=study.bootstrap.draws,
                seed=study.audit.seed,
                probe_rows=monitor.probe_rows_of(chosen["reference"]),
            )
            debiased = replace(unseen, X=self._part(chosen["debiaser"]).transform(unseen.X))
            rows = by_slice(debiased, ("period", "region", "site"), study.quotable_from, measure)
            table = monitor.flagged(rows, chosen["reference"], study.audit.level / len(choices))
            parts.append(table.assign(attribute=chosen["attribute"], embedding=chosen["method"]))
        left_out = count_among(data.stays, pd.Series(seen), by="left out", slice="seen in fitting")
        return released(
            pd.concat([*parts, pd.DataFrame([left_out])], ignore_index=True), study.public_data
        )

    def choice(self, attribute: str | None, method: str | None) -> dict:
        """The manifest's entry for a debiaser."""
        entries = self._manifest["debiasers"]
        wanted = attribute or entries[0]["attribute"], method or entries[0]["method"]
        for entry in entries:
            if (entry["attribute"], entry["method"]) == wanted:
                if "status" in entry:
                    raise TooFewError(f"No debiaser was fitted for {wanted[0]}: {entry['status']}")
                return entry
        attributes, methods = (
            ", ".join(dict.fromkeys(e[key] for e in entries)) for key in ("attribute", "method")
        )
        raise InputError(
            f"This pipeline has the attributes {attributes}, and the methods {methods}"
        )

    def _part(self, name: str) -> Any:
        kind = CLASSES.get(self._manifest["classes"].get(name))
        if kind is None:
            raise InputError(f"{self._folder}: `{name}` is of no kind that a pipeline can hold")
        return kind.load(self._folder / name)

    def _features(self, cohort: Cohort) -> Dataset:
        stays, points, vitals = cohort.stays, self.study.autoencoder.points, {}
        for vital in self._manifest["vitals"]:
            series = resample(cohort.vitals, vital, stays["stay_id"], points)
            vitals[vital] = self._part(f"autoencoders/{vital}").transform(series)
        model = str(self._folder / stored.TEXT_MODEL)
        texts = embed_texts(texts_of(stays), model, precision=self.study.encoder_precision)
        return Dataset(stays, *side_by_side(texts, vitals), self.study.attributes)

    def _with_phenotypes(self, data: Dataset) -> Dataset:
        stays = with_columns(data.stays, [f"{kind}_phenotype" for kind in KINDS])
        for kind in KINDS:
            written = written_in(stays, kind)[f"{kind}_text"]
            if f"phenotypes/{kind}" in self._manifest["classes"] and len(written):
                topics = self._part(f"phenotypes/{kind}").transform(list(written))
                stays[f"{kind}_phenotype"] = topics.set_axis(written.index)
        return replace(data, stays=stays)
