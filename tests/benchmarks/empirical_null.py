"""The empirical null beside those of R's locfdr and fdrtool.

Run `python -m tests.benchmarks.empirical_null [replications]`.
Each estimate rescales the same samples, and the default procedure then runs at level 0.05. So the
table compares the nulls alone. `cases` gives the timings to `make bench`.
"""

import shutil
import sys
import tempfile
import warnings
from functools import partial
from pathlib import Path

import numpy as np

import ebmt
from ebmt.slabs import CAUCHY
from tests.benchmarks.ebayesthresh import in_r
from tests.benchmarks.fitting import LEVEL, SPARSE, sample
from tests.benchmarks.harness import Case, markdown, seconds

# Each gives the centre and the spread of z. fdrtool fixes the centre at 0.
PEERS = {
    "locfdr": 'locfdr::locfdr(z, plot = 0)$fp0["mlest", c("delta", "sigma")]',
    "fdrtool": 'c(0, fdrtool::fdrtool(z, plot = FALSE, verbose = FALSE)$param[, "sd"])',
}
SCRIPT = """all <- matrix(readBin("{path}", "double", {size}), {n}); options(warn = -1)
one <- function(z) tryCatch({call}, error = function(e) c(NaN, NaN))
took <- system.time(found <- apply(all, 2, one))[["elapsed"]]; cat(took, found)"""

N = 5000
# The null's centre and spread; the share of signals, and their means in units of that spread.
SETTINGS = (
    (0, 1.3, 0, [0]),
    (0, 1.1, 0.01, [-4, 4]),
    (0, 0.6, 0.05, [-3, 3]),
    (0, 2, 0.05, [-3, 3]),
    (0, 1, 0.05, [3]),
    (0.3, 1.3, 0.05, [5]),
)


def installed():
    if not shutil.which("Rscript"):
        return []
    return [name for name in PEERS if not in_r(f"library({name})").returncode]


def their_nulls(name, samples):
    """Return the seconds that R took, and a centre and a spread for each row."""
    with tempfile.TemporaryDirectory() as folder:
        samples.tofile(path := Path(folder, "z"))
        code = SCRIPT.format(path=path, size=samples.size, n=samples.shape[1], call=PEERS[name])
        took, *found = map(float, in_r(code).stdout.split())
    return took, np.reshape(found, (-1, 2))


def cells(samples, nulls, signals, spread):
    """Return the estimates' mean and scatter, the FDR, the power, and how many estimates failed."""
    fine = np.isfinite(nulls).all(axis=1)
    rescaled = (samples[fine] - nulls[fine, :1]) / nulls[fine, 1:]
    found = np.array([ebmt.fit(z).reject(LEVEL) for z in rescaled])
    false = found[:, signals:].sum(axis=1) / np.maximum(found.sum(axis=1), 1)
    ratio = nulls[fine, 1] / spread
    return (
        f"{ratio.mean():.3f} ± {ratio.std():.3f}",
        f"{false.mean():.3f} ({false.std() / np.sqrt(len(false)):.3f})",
        f"{found[:, :signals].mean():.2f}" if signals else "",
        str((~fine).sum()),
    )


def main(replications=200):
    peers = installed()
    columns = "Null", "Signals", "Estimate", "Spread / truth", "FDR (s.e.)", "Power", "Failed"
    print(markdown(columns), markdown(["---"] * len(columns)), sep="\n")
    warnings.simplefilter("ignore", ebmt.DataWarning)
    for seed, (centre, spread, share, means) in enumerate(SETTINGS):
        z, signals = np.random.default_rng(seed).normal(size=(replications, N)), round(share * N)
        z[:, :signals] += np.resize(means, signals)
        z = centre + spread * z
        nulls = {
            "the truth": np.tile([centre, spread], (replications, 1)),
            "N(0, 1)": np.tile([0, 1], (replications, 1)),
            "ebmt": np.array([ebmt.fit(row, null="empirical").null for row in z]),
        } | {name: their_nulls(name, z)[1] for name in peers}
        setting = f"N({centre}, {spread}²)", f"{share:.0%} at {means}" if share else "none"
        for name, found in nulls.items():
            print(markdown([*setting, name, *cells(z, found, signals, spread)]), flush=True)


def _timed(name, n):
    z = 1.3 * sample(SPARSE, n)[0]
    return (
        lambda: 1e3 * their_nulls(name, np.tile(z, (3, 1)))[0] / 3,
        lambda: 1e3 * seconds(lambda: ebmt.fit(z, null="empirical").l_values),
    )


def cases(quick):
    for name in installed():
        for power in (4,) if quick else (4, 6):
            text, pair = f"{SPARSE}, n = 1e{power}", partial(_timed, name, 10**power)
            yield Case("empirical null + ℓ", text, CAUCHY, f"R's {name}", pair, unit="ms")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
