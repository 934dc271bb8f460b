"""These test the package in python/ against the warpwatch on PATH, or else an installed wheel."""

import shutil
import subprocess
import sys
import textwrap

import pytest


@pytest.fixture(autouse=True)
def in_own_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def toolkit():
    if shutil.which("nvcc") is None:
        pytest.skip("needs the CUDA Toolkit")


@pytest.fixture
def in_new_python(tmp_path):
    """For what depends on the order of imports."""

    def run(text, **options):
        (tmp_path / "script.py").write_text(textwrap.dedent(text))
        done = subprocess.run(
            [sys.executable, "-W", "ignore", "script.py"], capture_output=True, text=True, **options
        )
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
