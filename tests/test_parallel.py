import pytest

from mtadapt.base.lines import write_lines
from mtadapt.base.parallel import map_blocks


@pytest.mark.parametrize("cores", ["1", "2"])
def test_blocks_cover_every_line_in_order(tmp_path, monkeypatch, cores):
    monkeypatch.setenv("OMP_NUM_THREADS", cores)
    monkeypatch.setattr("mtadapt.base.parallel._BLOCK_BYTES", 16)
    files = {"a": ["ñ" * (n % 23) for n in range(200)], "empty": [], "b": ["", "x\u2028y", ""]}
    for name, lines in files.items():
        write_lines(tmp_path / name, lines)
    blocks = map_blocks(list, [tmp_path / name for name in files])
    assert [line for block in blocks for line in block] == files["a"] + files["b"]
