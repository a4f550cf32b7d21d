"""What users install works away from the checkout."""

import filecmp
import subprocess
import sys
from pathlib import Path

import pytest
from recdb_data.make_sample import write_sample

ROOT = Path(__file__).parents[1]
PIP = [sys.executable, "-m", "pip", "--quiet"]


def test_the_sample_is_what_its_generator_makes(tmp_path):
    write_sample(tmp_path)
    names = ["movies.csv", "ratings.csv", "users.csv"]
    assert filecmp.cmpfiles(tmp_path, ROOT / "data/sample", names, shallow=False)[0] == names


@pytest.mark.slow
@pytest.mark.parametrize("source", ["wheel", "git URL"])
def test_an_install_runs_the_demo(tmp_path, source):
    requirement = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path / "clone"], check=True)
        subprocess.run([*PIP, "wheel", "--no-deps", "-w", tmp_path, tmp_path / "clone"], check=True)
        (requirement,) = tmp_path.glob("*.whl")
    subprocess.run([sys.executable, "-m", "venv", tmp_path / "venv"], check=True)
    subprocess.run([tmp_path / "venv/bin/pip", "--quiet", "install", requirement], check=True)
    work = tmp_path / "work"
    work.mkdir()
    done = subprocess.run(
        [tmp_path / "venv/bin/recdb", "demo"], cwd=work, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    assert "Toy Story 2" in done.stdout
    assert "hybrid" in done.stdout
