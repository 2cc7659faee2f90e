"""Each module named `NAME_node.py` becomes the executable of `ros2 run rlca_ros NAME`."""

from pathlib import Path

from setuptools import setup

NODES = sorted(path.stem.removesuffix("_node") for path in Path(__file__).resolve().parent.glob("rlca_ros/*_node.py"))

setup(
    name="rlca_ros",
    version="0.3.0",
    packages=["rlca_ros"],
    data_files=[
        ("share/ament_index/resource_index/packages", ["resource/rlca_ros"]),
        ("share/rlca_ros", ["package.xml"]),
    ],
    entry_points={"console_scripts": [f"{name} = rlca_ros.__main__:main" for name in NODES]},
)
