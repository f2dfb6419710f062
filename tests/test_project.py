import pytest
import yaml
from conftest import pair_files
from test_workflow import planned_jobs, run

from mtadapt.cli import main


def test_new_folder_plans_the_main_job(tmp_path):
    folder = tmp_path / "it's: mine"
    general = pair_files(tmp_path / "general #1", [("a", "b")])
    (folder / "data").mkdir(parents=True)
    (folder / "data/shop.tmx").touch()
    files = ["--general", *map(str, general), "--corpus", str(folder / "data/shop.tmx")]
    arguments = ["init", str(folder), "--source", "en", "--target", "no", *files]
    main(arguments)
    config = yaml.safe_load((folder / "config.yaml").read_text())
    assert config["languages"]["target"] == "no"
    assert config["domains"]["mine"]["corpus"] == "data/shop.tmx"
    result = run("snakemake", "-n", "--cores", 2, "results/mine/report.tsv", folder=folder)
    assert planned_jobs(result)["adapt"] == 1
    with pytest.raises(SystemExit, match="exists already"):
        main(arguments)


def test_bad_arguments_make_nothing(tmp_path):
    with pytest.raises(SystemExit, match="--test or --corpus"):
        main(["init", str(tmp_path / "new"), "--source", "en", "--target", "es", "--general", "a"])
    assert not list(tmp_path.iterdir())
