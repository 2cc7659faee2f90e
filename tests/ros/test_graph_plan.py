import importlib
import pkgutil
import re
from pathlib import Path

import pytest

pytest.importorskip("rlca_interfaces.msg", reason="needs the ROS workspace: use ./run test")

from rlca import state
from rlca.errors import InputError
from rlca_bringup import graphs
from rlca_bringup.graphs.sim import GRAPH
from rlca_interfaces import msg

ROOT = Path(__file__).resolve().parents[2]


def test_an_argument_reaches_every_node_that_takes_it_with_its_type():
    plan = GRAPH.plan({"speedup": "5", "guard": "false", "sensors": "realistic", "out": "007"})
    assert plan.settings["simulator"]["speedup"] == 5.0
    assert plan.settings["decision"]["guard"] is plan.settings["simulator"]["guard"] is False
    assert plan.settings["fusion"]["sensors"] == "realistic"
    assert 'out:="007"' in plan.ros_arguments("simulator")
    assert "__ns:=/sim" in plan.ros_arguments("rudder")


def test_the_risk_node_is_told_the_vessel_for_her_length():
    path = str(ROOT / "config/vessels/lanxin.yaml")
    assert GRAPH.plan({"vessel": path}).settings["risk"]["vessel"] == path


def test_each_start_is_a_run_of_its_own():
    first, second = ({node["run_id"] for node in GRAPH.plan({}).settings.values()} for _ in range(2))
    assert len(first) == len(second) == 1 and first != second


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"speed_up": "5"}, "speed_up: no such argument"),
        ({"speedup": "-1"}, "speedup: .* greater than or equal to 0"),
        ({"speedup": "nan"}, "speedup"),
        ({"guard": "maybe"}, "guard"),
        ({"namespace": "two words"}, "namespace"),
        ({"scenario": "absent.yaml"}, "absent.yaml"),
        ({"params_file": "absent.yaml"}, "absent.yaml"),
    ],
)
def test_bad_arguments_are_refused_by_name(given, cause):
    with pytest.raises(InputError, match=cause):
        GRAPH.plan(given)


@pytest.mark.parametrize("node", ["risk", "/risk", "/sim/risk", "/**/risk", "/*/risk", "/**"])
def test_a_parameter_file_names_a_node_in_any_of_the_usual_ways(tmp_path, node):
    (tmp_path / "p.yaml").write_text(f"'{node}':\n  ros__parameters: {{safe_distance_m: 45, use_sim_time: true}}")
    given = {"params_file": str(tmp_path / "p.yaml")}
    assert GRAPH.plan(given).settings["risk"]["safe_distance_m"] == 45
    assert GRAPH.plan(given | {"safe_distance_m": "30"}).settings["risk"]["safe_distance_m"] == 30


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("risk: {ros__parameters: {safe_distance: 45}}", "p.yaml: /risk: safe_distance: no such parameter"),
        ("/**: {ros__parameters: {safe_distance: 45}}", "safe_distance: no such parameter"),
        ("rsik: {ros__parameters: {safe_distance_m: 45}}", "p.yaml: 'rsik' names no node"),
        ("risk: {ros__parameters: {}}\nDecision: {ros__parameters: {guard: true}}", "'Decision' names no node"),
        ("risk: {ros__parameters: {}}\n/smi/decision: {ros__parameters: {guard: true}}", "'smi/decision' names no"),
        ("helm: {ros__parameters: {throttle: manual}}", "p.yaml: names no node"),
        ("risk: {safe_distance_m: 45}", "ros__parameters"),
        ("risk: {ros__parameters: {safe_distance_m: -45}}", "p.yaml.*safe_distance_m"),
    ],
)
def test_a_mistake_in_a_parameter_file_is_not_passed_over(tmp_path, content, cause):
    (tmp_path / "p.yaml").write_text(content)
    with pytest.raises(InputError, match=cause):
        GRAPH.plan({"params_file": str(tmp_path / "p.yaml")})


def test_one_parameter_file_may_serve_several_graphs(tmp_path):
    sections = {"helm": "throttle: manual", "/boat/risk": "safe_distance_m: 90", "/sim/risk": "safe_distance_m: 45"}
    (tmp_path / "p.yaml").write_text("".join(f"{node}: {{ros__parameters: {{{x}}}}}\n" for node, x in sections.items()))
    assert GRAPH.plan({"params_file": str(tmp_path / "p.yaml")}).settings["risk"]["safe_distance_m"] == 45


def test_the_example_parameter_file_holds():
    assert GRAPH.plan({"params_file": str(ROOT / "config/parameters.yaml")}).settings["risk"]["safe_distance_m"] == 50


@pytest.mark.parametrize("name", [module.name for module in pkgutil.iter_modules(graphs.__path__)])
def test_each_graph_has_a_launch_file_and_describes_its_arguments(name):
    graph = importlib.import_module(f"rlca_bringup.graphs.{name}").GRAPH
    assert graph.name == name
    assert f"graphs.{name} import GRAPH" in (ROOT / "launch" / f"{name}.launch.py").read_text()
    assert all(description for _, description in graph.declared().values())


@pytest.mark.parametrize(
    ("record", "message", "enum"),
    [
        (state.OWN, msg.OwnState, ()),
        (state.TRACK, msg.Track, state.Status),
        (state.ENCOUNTER, msg.Encounter, state.Role),
        (state.ORDER, msg.Order, state.Steering),
    ],
)
def test_messages_carry_the_records_whole(record, message, enum):
    kinds = {"f8": "double", "i8": "int64", "b1": "boolean"}
    assert {name: kinds[record[name].str[1:]] for name in record.names}.items() <= (
        message.get_fields_and_field_types().items()
    )
    assert all(getattr(message, member.name) == member for member in enum)


@pytest.mark.parametrize("package", ["rlca_ros", "rlca_bringup"])
def test_package_xml_names_every_ros_package_that_is_imported(package):
    folder = ROOT / "src" / package
    sources = "".join(path.read_text() for path in (folder / package).rglob("*.py"))
    imported = set(
        re.findall(
            r"^ *(?:from|import) (\w+_(?:msgs|srvs|interfaces)|rclpy|ament\w*|launch\w*|rlca\w*)\b", sources, re.M
        )
    )
    declared = set(re.findall(r"<(?:exec_)?depend[^>]*>([\w-]+)<", (folder / "package.xml").read_text()))
    assert imported - {package} == {name for name in declared if not name.startswith(("python3-", "ros2"))}
