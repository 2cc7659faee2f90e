"""./run's refusals, on a copy that has nothing set up."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
TOOLS = "bash", "cat", "cksum", "dirname", "env", "flock", "mkdir", "readlink", "rm"


@pytest.fixture
def run(tmp_path):
    """Runs ./run on a machine with only the basic tools, and the given programs as shell one-liners."""
    for name in "run", "pyproject.toml":
        shutil.copy(ROOT / name, tmp_path)
    shutil.copytree(ROOT / "requirements", tmp_path / "requirements")
    (tmp_path / "bin").mkdir()
    for tool in TOOLS:
        (tmp_path / "bin" / tool).symlink_to(shutil.which(tool))

    def run(*words, **programs):
        for name, line in programs.items():
            (tmp_path / "bin" / name).write_text(f"#!/bin/sh\n{line}\n")
            (tmp_path / "bin" / name).chmod(0o755)
        return subprocess.run(
            [tmp_path / "run", *words], env={"PATH": tmp_path / "bin"}, capture_output=True, text=True
        )

    return run


def uname(system, machine):
    return f'[ "$1" = -s ] && echo {system} || echo {machine}'


PC = {"uname": uname("Linux", "x86_64")}
COMPILERS = {"cc": "true", "c++": "true"}


@pytest.mark.parametrize(
    ("programs", "remedy"),
    [
        ({"uname": uname("Darwin", "arm64")}, "pip install ."),
        ({"uname": uname("Linux", "aarch64")}, "install ROS 2 Jazzy"),
        (PC, "build-essential"),
        (PC | COMPILERS, "Python 3.11"),
        (PC | COMPILERS | {"python3": 'case "$2" in *ensurepip*) exit 1;; esac'}, "python3-venv"),
    ],
)
def test_a_machine_that_cannot_build_gets_one_line_saying_what_to_install(run, programs, remedy):
    result = run("sim", **programs)
    (line,) = result.stderr.splitlines()
    assert result.returncode == 2 and remedy in line


def test_help_needs_no_set_up(run, tmp_path):
    assert "./run test" in run("--help").stdout
    assert not (tmp_path / ".env").exists()


@pytest.mark.skipif(str(ROOT / ".colcon") not in os.environ.get("AMENT_PREFIX_PATH", ""), reason="not under ./run")
def test_a_warm_run_sets_nothing_up_and_keeps_the_folder_and_the_status(tmp_path):
    result = subprocess.run([ROOT / "run", "sh", "-c", "pwd; exit 7"], cwd=tmp_path, capture_output=True, text=True)
    assert (result.returncode, result.stdout.strip(), result.stderr) == (7, str(tmp_path), "")
