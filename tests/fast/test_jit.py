import os

from ebmt.fast.jit import LAYERS, drop_stale_kernels


def test_an_edit_drops_the_kernels_of_its_layer_and_of_those_above(tmp_path):
    for layer in LAYERS:
        (tmp_path / layer).mkdir()
        edited = 30 if layer == LAYERS[1] else 10
        for name, time in [("a.py", edited), ("a.f-1.py311.nbi", 20), ("a.f-1.py311.1.nbc", 20)]:
            (tmp_path / layer / name).touch()
            os.utime(tmp_path / layer / name, (time, time))
    drop_stale_kernels(tmp_path)
    assert [len(list((tmp_path / layer).glob("*.nb?"))) for layer in LAYERS] == [2, 0, 0]
