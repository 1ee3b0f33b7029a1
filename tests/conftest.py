import os

from hypothesis import settings

from ebmt.fast.jit import drop_stale_kernels

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

if "PYTEST_XDIST_WORKER" not in os.environ:
    drop_stale_kernels()
