cmake_minimum_required(VERSION 3.20)
project(rlca NONE)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)

# The same layout as the wheel's, so that rlca.resources finds the models and configuration in both.
ament_get_python_install_dir(site_packages)
install(DIRECTORY ./ DESTINATION ${site_packages}/rlca PATTERN __pycache__ EXCLUDE)
install(DIRECTORY ../../config ../../models DESTINATION ${site_packages}/rlca/share)

file(WRITE ${CMAKE_BINARY_DIR}/rlca "#!/bin/sh\nexec \"${Python3_EXECUTABLE}\" -P -m rlca \"$@\"\n")
# With --symlink-install the installed file is this one, so it must be executable itself.
file(CHMOD ${CMAKE_BINARY_DIR}/rlca
  PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
install(PROGRAMS ${CMAKE_BINARY_DIR}/rlca DESTINATION bin)

file(WRITE ${CMAKE_BINARY_DIR}/pythonpath.dsv "prepend-non-duplicate;PYTHONPATH;${site_packages}\n")
ament_environment_hooks(${CMAKE_BINARY_DIR}/pythonpath.dsv)

ament_package()
