cmake_minimum_required(VERSION 3.20)
project(rlca_interfaces)

find_package(ament_cmake REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(std_msgs REQUIRED)

file(GLOB interfaces CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} msg/*.msg srv/*.srv action/*.action)
rosidl_generate_interfaces(${PROJECT_NAME} ${interfaces} DEPENDENCIES std_msgs)

# Parsing the same C++ headers again for every message would take half of the build.
foreach(support cpp fastrtps_c fastrtps_cpp)
  set(target ${PROJECT_NAME}__rosidl_typesupport_${support})
  if(TARGET ${target})
    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  endif()
endforeach()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
