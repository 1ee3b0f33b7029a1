"""Generates the coefficients in `ebmt/fast/normal.py`: python -m tests.fast.mills_coefficients"""

from mpmath import mp

DEGREE = 10  # of P; that of Q is one more
SCALE = 4  # half of the nodes lie below this


def coefficients():
    """Return P and Q, highest degree first, such that P/Q interpolates φ/Φ̄ − y and Q(0) = 1."""
    count = 2 * DEGREE + 2
    with mp.workdps(200):
        rows, values = [], []
        for k in range(count):
            c = mp.cos(mp.pi * (2 * k + 1) / (2 * count))
            y = SCALE * (1 + c) / (1 - c)
            f = mp.npdf(y) / mp.ncdf(-y) - y
            powers = [y**j for j in range(DEGREE + 2)]
            rows.append([*powers[:-1], *(-f * power for power in powers[1:])])
            values.append(f)
        found = [float(c) for c in mp.lu_solve(mp.matrix(rows), mp.matrix(values))]
    return tuple(found[DEGREE::-1]), (*found[:DEGREE:-1], 1.0)


if __name__ == "__main__":
    print("_P = {}\n_Q = {}".format(*coefficients()))
