from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from mpmath import mp

import ebmt
from ebmt import reference
from ebmt.fast import arrays


def test_the_reference_gives_each_thread_the_right_value():
    calls = [(reference.g, 1e-9), (reference.zeta, 1e-9), (reference.g, 1e200)] * 20
    calls += [(reference.m_tilde, 0.01)] * 4
    alone, precision = [f(x) for f, x in calls], mp.prec
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(lambda call: call[0](call[1]), calls)) == alone
    assert mp.prec == precision


def test_ctrl_c_stops_a_long_array_after_a_small_part(monkeypatch):
    spread, done = arrays.spread, []

    def interrupted(task, count, grain):
        def counted(start, stop):
            done.append(stop - start)
            if start == 0:
                raise KeyboardInterrupt  # where Python would first hear it
            task(start, stop)

        return spread(counted, count, grain)

    monkeypatch.setattr(arrays, "spread", interrupted)
    with pytest.raises(KeyboardInterrupt):
        ebmt.m1(np.linspace(1, 9, 3_000_000), 0.01)
    assert sum(done) < 300_000
