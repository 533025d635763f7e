"""Products with a batch of stays stacked on their counterfactuals, without forming the stack."""

from dataclasses import dataclass, replace
from typing import Self

import torch

from debias_clr.matmul import linear


@dataclass(frozen=True)
class Pairs:
    """The 2N × d matrix  X = [[own, kept], [other @ means, kept]].

    The sensitive columns come first. `other` is one-hot, so the lower left block has rank two.
    """

    own: torch.Tensor
    kept: torch.Tensor
    other: torch.Tensor
    means: torch.Tensor
    grams: tuple[torch.Tensor, ...] = ()

    def with_grams(self) -> Self:
        """The same, knowing the dot products within `kept` and `own`, which no step changes."""
        grams = self.grams or tuple(linear(part, part) for part in (self.kept, self.own))
        return replace(self, grams=grams)

    def take(self, rows: torch.Tensor) -> Self:
        own, kept, other = (
            part.index_select(0, rows) for part in (self.own, self.kept, self.other)
        )
        square = rows.expand(len(rows), -1)
        grams = tuple(gram.index_select(0, rows).gather(1, square) for gram in self.grams)
        return type(self)(own, kept, other, self.means, grams)

    def stacked(self) -> torch.Tensor:
        """X"""
        halves = self.own, self.other @ self.means
        return torch.cat([torch.cat([half, self.kept], dim=1) for half in halves])

    def times(self, weight: torch.Tensor) -> torch.Tensor:
        """X @ weight.T"""
        on_own, on_kept = weight.split([self.own.shape[1], self.kept.shape[1]], dim=1)
        shared = linear(self.kept, on_kept)
        swapped = torch.addmm(shared, self.other, linear(self.means, on_own))
        return torch.cat([linear(self.own, on_own).add_(shared), swapped])

    def weighted_by(self, gradient: torch.Tensor) -> torch.Tensor:
        """gradient.T @ X"""
        upper, lower = gradient.T.contiguous().chunk(2, dim=1)
        on_own = linear(upper, self.own.T)
        on_own += linear(linear(lower, self.other.T), self.means.T)
        return torch.cat([on_own, linear(upper + lower, self.kept.T)], dim=1)

    def add_gram(self, total: torch.Tensor) -> torch.Tensor:
        """total += X @ X.T"""
        n, (of_kept, of_own) = len(self.own), self.with_grams().grams
        total.view(2, n, 2, n).add_(of_kept[None, :, None, :])
        total[:n, :n] += of_own
        with_means = linear(torch.cat([self.own, self.means]), self.means)
        with_means = torch.cat([with_means[:n], self.other @ with_means[n:]])
        total[:, n:].addmm_(with_means, self.other.T)
        total[n:, :n].addmm_(self.other, with_means[:n].T)
        return total
