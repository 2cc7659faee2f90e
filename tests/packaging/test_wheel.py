import re
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from rlca import __version__

ROOT = Path(__file__).resolve().parents[2]

USE = """
import sys
sys.modules.update(torch=None, rclpy=None)
from rlca import resources
from rlca.cli import main
from rlca.decision.policies.policy import load_policy
from rlca.simulation.scenarios import load_scenario
from rlca.vessel.description import load_vessel
import rlca.assessment.simulated_run
print(resources.share(), load_policy("default").name, load_vessel("lanxin").name, len(load_scenario("head_on").targets))
main(["--version"])
"""


def test_the_wheel_works_outside_the_checkout_without_ros_or_torch(tmp_path):
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path], cwd=ROOT, check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path)
        names = set(wheel.namelist())
    sources = {str(path.relative_to(ROOT / "src")) for path in (ROOT / "src/rlca").glob("*/**/*.*")}
    assert {name for name in sources if "__pycache__" not in name} <= names
    assert "rlca = rlca.cli:main" in next(tmp_path.glob("*.dist-info/entry_points.txt")).read_text()
    said = subprocess.run([sys.executable, "-c", USE], cwd=tmp_path, check=True, stdout=subprocess.PIPE, text=True)
    assert said.stdout.split() == [str(tmp_path / "rlca/share"), "default", "lanxin", "1", "rlca", __version__]


def test_the_lock_pins_all_that_run_installs():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())
    wanted = [project["project"]["dependencies"], *project["project"]["optional-dependencies"].values()]
    wanted += [project["dependency-groups"][group] for group in ("workspace", "ros-wheels", "test")]
    text = "".join(path.read_text() for path in (ROOT / "requirements").glob("*.txt"))
    pins = dict(re.findall(r"^([\w.-]+)==(\S+)", text, re.M))
    for requirement in map(Requirement, (line for lines in wanted for line in lines)):
        pin = pins.get(canonicalize_name(requirement.name))
        assert pin and pin in requirement.specifier, f"{requirement}: run requirements/update"


def test_every_package_has_the_same_version():
    manifests = [*ROOT.glob("src/*/package.xml"), ROOT / "src/rlca_ros/setup.py"]
    assert {re.search(r'(?:<version>|    version=")([\d.]+)', path.read_text())[1] for path in manifests} == {
        __version__
    }
