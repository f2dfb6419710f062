import pytest

from mtadapt.base.lines import write_lines
from mtadapt.base.parallel import job_cores, map_blocks


@pytest.mark.parametrize("cores", ["1", "2"])
def test_blocks_cover_every_line_in_order(tmp_path, monkeypatch, cores):
    monkeypatch.setenv("OMP_NUM_THREADS", cores)
    monkeypatch.setattr("mtadapt.base.parallel._BLOCK_BYTES", 16)
    files = {"a": ["ñ" * (n % 23) for n in range(200)], "empty": [], "b": ["", "x\u2028y", ""]}
    for name, lines in files.items():
        write_lines(tmp_path / name, lines)
    blocks = map_blocks(list, [tmp_path / name for name in files])
    assert [line for block in blocks for line in block] == files["a"] + files["b"]


@pytest.mark.parametrize(
    ("share", "files", "expected"),
    [
        ("", {}, 6),
        ("4", {"cpu.max": "max 100000"}, 4),
        ("64,2", {}, 6),
        ("4", {"cpu.max": "250000 100000"}, 3),
        ("", {"cpu/cpu.cfs_quota_us": "50000", "cpu/cpu.cfs_period_us": "100000"}, 1),
        ("", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 6),
    ],
)
def test_cores_respect_affinity_and_quota(tmp_path, monkeypatch, share, files, expected):
    monkeypatch.setenv("OMP_NUM_THREADS", share)
    monkeypatch.setattr("os.sched_getaffinity", lambda _: set(range(6)), raising=False)
    monkeypatch.setattr("mtadapt.base.parallel._CGROUP", tmp_path)
    for name, text in files.items():
        write_lines(tmp_path / name, [text])
    assert job_cores() == expected
