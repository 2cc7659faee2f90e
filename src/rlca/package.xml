<?xml version="1.0"?>
<?xml-model href="http://download.ros.org/schema/package_format3.xsd" schematypens="http://www.w3.org/2001/XMLSchema"?>
<package format="3">
  <name>rlca</name>
  <version>0.3.0</version>
  <description>COLREGs collision avoidance for small unmanned boats: the core library and the rlca command.</description>
  <maintainer email="maintainers@example.org">The RLCA maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>ament_cmake_python</buildtool_depend>

  <!-- pyproject.toml has the versions, which for numba and pydantic are newer than Ubuntu 24.04's, and the
       libraries that rosdep has no key for: mcap, polars, pyais and uplot-python. -->
  <exec_depend>python3-jinja2</exec_depend>
  <exec_depend>python3-joblib</exec_depend>
  <exec_depend>python3-matplotlib</exec_depend>
  <exec_depend>python3-numba</exec_depend>
  <exec_depend>python3-numpy</exec_depend>
  <exec_depend>python3-onnxruntime-pip</exec_depend>
  <exec_depend>python3-platformdirs</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-pynmeagps-pip</exec_depend>
  <exec_depend>python3-pyproj</exec_depend>
  <exec_depend>python3-rich</exec_depend>
  <exec_depend>python3-rosbags-pip</exec_depend>
  <exec_depend>python3-scipy</exec_depend>
  <exec_depend>python3-serial</exec_depend>
  <exec_depend>python3-shapely</exec_depend>
  <exec_depend>python3-waitress</exec_depend>
  <exec_depend>python3-yaml</exec_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
