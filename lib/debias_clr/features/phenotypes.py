"""Phenotypes as topics of a text, for sources that do not bring their own."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Self

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from scipy.special import digamma
from sklearn.decomposition import LatentDirichletAllocation
from sklearn.feature_extraction.text import CountVectorizer

from debias_clr.cohort.cohort import KINDS, written_in
from debias_clr.errors import TooFewError
from debias_clr.saving import Saveable

WORDS = {"stop_words": "english", "token_pattern": r"(?u)\b[^\W\d_]{3,}\b"}
TERMS_IN_NAME = 3


class Phenotyper(Saveable):
    """Latent Dirichlet allocation. A text's phenotype is its likeliest topic, named by top terms.

    Only words in the texts of `min_patients` patients are used, so no rare word enters a name.
    """

    def __init__(
        self,
        topics: int = 12,
        iterations: int = 20,
        min_patients: int = 11,
        random_state: int | None = None,
    ) -> None:
        self.topics = topics
        self.iterations = iterations
        self.min_patients = min_patients
        self.random_state = random_state

    def fit(self, texts: Sequence[str], y: None = None, *, patients: Sequence[str]) -> Self:
        """Find the topics of these texts. `patients` says whose each is."""
        words_in = CountVectorizer(**WORDS).build_analyzer()
        used = {
            (word, who)
            for text, who in zip(texts, patients, strict=True)
            for word in words_in(text)
        }
        users = Counter(word for word, _ in used)
        self.vocabulary_ = sorted(word for word in users if users[word] >= self.min_patients)
        if not self.vocabulary_:
            raise TooFewError("too few patients share a word to find phenotypes")
        self.components_ = self._lda().fit(self._counts(texts)).components_
        top = np.argsort(-self.components_, axis=1, kind="stable")[:, :TERMS_IN_NAME]
        self.names_ = [
            f"{topic:02}: " + ", ".join(self.vocabulary_[term] for term in terms)
            for topic, terms in enumerate(top, 1)
        ]
        return self

    def transform(self, texts: Sequence[str]) -> pd.Series:
        """Each text's phenotype; missing where it has no word of the vocabulary."""
        lda, counts = self._lda(), self._counts(texts)
        lda.components_, lda.doc_topic_prior_ = self.components_, 1 / self.topics
        totals = self.components_.sum(axis=1, keepdims=True)
        lda.exp_dirichlet_component_ = np.exp(digamma(self.components_) - digamma(totals))
        names = np.array(self.names_)[lda.transform(counts).argmax(axis=1)]
        return pd.Series(names, dtype="str").where(counts.getnnz(axis=1) > 0)

    def _counts(self, texts: Sequence[str]) -> csr_matrix:
        return CountVectorizer(vocabulary=self.vocabulary_, **WORDS).transform(texts)

    def _lda(self) -> LatentDirichletAllocation:
        return LatentDirichletAllocation(
            self.topics, max_iter=self.iterations, random_state=self.random_state
        )


def with_phenotypes(stays: pd.DataFrame, models: Mapping[str, Phenotyper]) -> pd.DataFrame:
    """The stays with `diagnosis_phenotype` and `procedure_phenotype`.

    Each comes from the fitted model of that kind; else from the extract; else it is missing.
    """
    stays = stays.copy()
    for kind in KINDS:
        written = written_in(stays, kind)[f"{kind}_text"]
        if kind in models and len(written):
            topics = models[kind].transform(list(written))
            stays[f"{kind}_phenotype"] = topics.set_axis(written.index)
        elif f"{kind}_phenotype" not in stays:
            stays[f"{kind}_phenotype"] = pd.Series(index=stays.index, dtype="str")
    return stays
