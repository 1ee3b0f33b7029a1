"""Effects when x/se is a t statistic: the noise is mapped back, not the estimate.

Write T for x/se, h for F_df⁻¹∘Φ, and z = h⁻¹(T) for the normal score. A posterior draw θ_z leaves
the noise z − θ_z, and the effect is T − h(z − θ_z) standard errors. That increases with θ_z and
sends 0 to 0, so quantiles and probabilities carry over exactly. Moments are integrals.
"""

import math
from dataclasses import dataclass

import numpy as np

from ebmt.fast.cells import Cells
from ebmt.fast.conditional import noise_law
from ebmt.fast.jit import kernel
from ebmt.fast.table import Table
from ebmt.fast.threads import each
from ebmt.fitting import student

Column = np.ndarray | float  # one number for all values, or a flat array

# A moment of order k needs df > k. Within this factor of k, as where Welch's formula has rounded
# 2 upwards, the integral is beyond float64, and is taken not to exist.
_MARGIN = 1 + 1e-6
_LEAST, _GREATEST = 1e-300, 1e300
_BATCH = 200  # integrals for a thread to take at a time


@kernel
def _fill_moments(
    p: Table, c: np.ndarray, order: int, settings: np.ndarray, out: np.ndarray
) -> None:
    """Write the mean (order 1) or the sd (order 2) of h(noise) given θ ≠ 0, for df > order."""
    for i in range(len(out)):
        z, scale, df = settings[i]
        z, rule = noise_law(p, scale, z, order / df)
        row, mean = student.at_one_df(c, df), 0.0
        # A far node has a tiny weight and a huge h, so the two are multiplied in logarithms.
        for k in range(len(rule)):
            noise, share = z - rule[k, 0], rule[k, 1] / order
            rule[k, 0], rule[k, 1] = student.scaled_t(row, df, noise, share), math.exp(share)
            mean += rule[k, 0] * (rule[k, 1] if order == 2 else 1.0)
        variance = 0.0
        for k in range(len(rule)):
            variance += (rule[k, 0] - rule[k, 1] * mean) ** 2
        out[i] = math.sqrt(variance) if order == 2 else mean


def _at(column: Column, places: np.ndarray) -> Column:
    return column[places] if isinstance(column, np.ndarray) else column


@dataclass(frozen=True)
class StudentNoise:
    """The t statistics of a fit. None is NaN."""

    t: np.ndarray
    df: Column

    def effect(self, z: np.ndarray, theta_z: np.ndarray) -> np.ndarray:
        """Return the effects, in standard errors, that stand for these on the scale of z."""
        out = theta_z.copy()
        moved = np.flatnonzero((theta_z != 0) & np.isfinite(z))
        noise = z[moved] - theta_z[moved]
        effect = self.t[moved] - student.t_values(noise, _at(self.df, moved))
        out[moved] = np.copysign(effect, theta_z[moved])  # rounding must not cross the spike
        return out

    def on_z(self, z: np.ndarray, effect: Column) -> np.ndarray:
        """Return the inverse of `effect`, kept finite."""
        with np.errstate(invalid="ignore", over="ignore"):
            theta_z = z - student.normal_scores(self.t - effect, self.df)
        size = np.clip(np.nan_to_num(abs(theta_z)), _LEAST, _GREATEST)
        return size * np.sign(effect)

    def has_moment(self, order: int) -> np.ndarray:
        """Return where the noise has a moment of this order."""
        return np.broadcast_to(np.greater(self.df, _MARGIN * order), self.t.shape)

    def slab_mean(self, p: Table, z: np.ndarray, scale: Column) -> np.ndarray:
        """Return the mean effect given θ ≠ 0, in standard errors; NaN where there is none."""
        return self.t - np.sign(z) * self._moment(1, p, abs(z), scale)

    def slab_sd(self, p: Table, z: np.ndarray, scale: Column) -> np.ndarray:
        """Return its standard deviation; NaN where there is none."""
        return self._moment(2, p, abs(z), scale)

    def _moment(self, order: int, p: Table, z: np.ndarray, scale: Column) -> np.ndarray:
        out, exists = np.full(len(z), np.nan), np.flatnonzero(self.has_moment(order))
        if not len(exists):
            return out
        z, scale, df = z[exists], _at(scale, exists), _at(self.df, exists)
        c = student.polynomial()

        def integrate(z: np.ndarray, scale: Column, df: Column) -> np.ndarray:
            settings, moments = np.column_stack(np.broadcast_arrays(z, scale, df)), np.empty(len(z))

            def task(i: int) -> None:
                batch = slice(i * _BATCH, (i + 1) * _BATCH)
                _fill_moments(p, c, order, settings[batch], moments[batch])

            each(task, math.ceil(len(z) / _BATCH))
            return moments

        if np.ndim(df) == 0:
            cells = Cells(z, np.log(scale))
            out[exists] = cells.interpolated(lambda z, y: integrate(z, np.exp(y), df), 1.0)
        elif np.ndim(scale) == 0:
            # This variable sends the df at which the moment ends to infinity.
            cells = Cells(z, -np.log1p(-order / df))
            with np.errstate(divide="ignore"):
                out[exists] = cells.interpolated(
                    lambda z, y: integrate(z, scale, order / abs(np.expm1(-y))), 1.0
                )
        else:
            out[exists] = integrate(z, scale, df)
        return out

    @np.errstate(all="ignore")
    def log_jacobian(self, z: np.ndarray) -> np.ndarray:
        """Return log dz/dT, the log of Student's density at T over the normal's at z."""
        from scipy.special import betaln

        df = self.df
        log_base = np.logaddexp(0, 2 * np.log(abs(self.t)) - np.log(df))
        log_density = -(df + 1) / 2 * log_base - betaln(df / 2, 0.5) - 0.5 * np.log(df)
        terms = log_density + 0.5 * (z * z + math.log(2 * math.pi))
        return np.where(np.isfinite(z) & np.isfinite(df), terms, 0.0)
