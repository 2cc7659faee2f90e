cmake_minimum_required(VERSION 3.20)
project(rlca_bringup NONE)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)

ament_python_install_package(${PROJECT_NAME} SKIP_COMPILE)
install(DIRECTORY ../../launch ../../config ../../models DESTINATION share/${PROJECT_NAME} PATTERN __pycache__ EXCLUDE)

ament_package()
