<?xml version="1.0"?>
<?xml-model href="http://download.ros.org/schema/package_format3.xsd" schematypens="http://www.w3.org/2001/XMLSchema"?>
<package format="3">
  <name>rlca_bringup</name>
  <version>0.3.0</version>
  <description>Launch files, configuration and models of RLCA.</description>
  <maintainer email="maintainers@example.org">The RLCA maintainers</maintainer>
  <license>Apache-2.0</license>

  <buildtool_depend>ament_cmake</buildtool_depend>
  <buildtool_depend>ament_cmake_python</buildtool_depend>

  <exec_depend>launch</exec_depend>
  <exec_depend>launch_ros</exec_depend>
  <exec_depend>python3-pydantic</exec_depend>
  <exec_depend>python3-setproctitle</exec_depend>
  <exec_depend>rlca</exec_depend>
  <exec_depend>rlca_ros</exec_depend>
  <exec_depend>ros2launch</exec_depend>

  <test_depend>domain_coordinator</test_depend>
  <test_depend>launch_pytest</test_depend>
  <test_depend>python3-pytest</test_depend>

  <export>
    <build_type>ament_cmake</build_type>
  </export>
</package>
