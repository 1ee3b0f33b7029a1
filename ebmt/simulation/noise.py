"""Laws for the noise. The paper assumes `Normal()`; each of the others breaks one assumption."""

import math
from dataclasses import dataclass

import numpy as np

from ebmt.arguments import real
from ebmt.fast.jit import kernel


@dataclass(frozen=True)
class Normal:
    """Independent normal noise. The procedures always take its spread to be 1.

    Parameters
    ----------
    sd : float
        The true standard deviation.
    """

    sd: float = 1.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "sd", real("sd", self.sd, "(0, 1e100]"))

    def draw(self, rng: np.random.Generator, rows: int, n: int) -> np.ndarray:
        """Return `rows` independent vectors of noise of length n."""
        noise = rng.standard_normal((rows, n))
        return noise if self.sd == 1 else np.multiply(noise, self.sd, out=noise)


@dataclass(frozen=True)
class Equicorrelated:
    """Standard normal noise with one factor common to all values.

    Parameters
    ----------
    rho : float
        The correlation of any two values, in [0, 1).
    """

    rho: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "rho", real("rho", self.rho, "[0, 1)"))

    def draw(self, rng: np.random.Generator, rows: int, n: int) -> np.ndarray:
        """Return `rows` independent vectors of noise of length n."""
        noise = rng.standard_normal((rows, n))
        noise *= math.sqrt(1 - self.rho)
        noise += math.sqrt(self.rho) * rng.standard_normal((rows, 1))
        return noise


@kernel
def _autoregress(noise: np.ndarray, rho: float) -> None:
    fresh = math.sqrt(1 - rho * rho)
    for row in noise:
        for i in range(1, len(row)):
            row[i] = rho * row[i - 1] + fresh * row[i]


@dataclass(frozen=True)
class Autoregressive:
    """Standard normal noise whose values k places apart have correlation ρ^k.

    The signals are neighbours: they take the first s places.

    Parameters
    ----------
    rho : float
        The correlation of neighbours, in (−1, 1).
    """

    rho: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "rho", real("rho", self.rho, "(-1, 1)"))

    def draw(self, rng: np.random.Generator, rows: int, n: int) -> np.ndarray:
        """Return `rows` independent vectors of noise of length n."""
        noise = rng.standard_normal((rows, n))
        _autoregress(noise, self.rho)
        return noise


@dataclass(frozen=True)
class Student:
    """Independent Student noise, scaled to variance 1, so that only its shape is wrong.

    Parameters
    ----------
    df : float
        The degrees of freedom, above 2.
    """

    df: float

    def __post_init__(self) -> None:
        object.__setattr__(self, "df", real("df", self.df, "(2, inf)"))

    def draw(self, rng: np.random.Generator, rows: int, n: int) -> np.ndarray:
        """Return `rows` independent vectors of noise of length n."""
        noise = rng.standard_t(self.df, (rows, n))
        noise *= math.sqrt(1 - 2 / self.df)
        return noise


Noise = Normal | Equicorrelated | Autoregressive | Student

STANDARD = Normal()
