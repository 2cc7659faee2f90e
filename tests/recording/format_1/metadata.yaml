rosbag2_bagfile_information:
  version: 9
  storage_identifier: mcap
  starting_time:
    nanoseconds_since_epoch: 0
  duration:
    nanoseconds: 40000000000
  message_count: 2529
  topics_with_message_count:
  - topic_metadata:
      name: /sim/decision/readiness
      type: rlca_interfaces/msg/Readiness
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 20
        reliability: reliable
        durability: volatile
        liveliness: automatic
        avoid_ros_namespace_conventions: false
        deadline:
          sec: 0
          nsec: 0
        lifespan:
          sec: 0
          nsec: 0
        liveliness_lease_duration:
          sec: 0
          nsec: 0
      type_description_hash: ''
    message_count: 53
  - topic_metadata:
      name: /sim/mission
      type: rlca_interfaces/msg/Mission
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 20
        reliability: reliable
        durability: transient_local
        liveliness: automatic
        avoid_ros_namespace_conventions: false
        deadline:
          sec: 0
          nsec: 0
        lifespan:
          sec: 0
          nsec: 0
        liveliness_lease_duration:
          sec: 0
          nsec: 0
      type_description_hash: ''
    message_count: 1
  - topic_metadata:
      name: /sim/setup
      type: rlca_interfaces/msg/Setup
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 20
        reliability: reliable
        durability: transient_local
        liveliness: automatic
        avoid_ros_namespace_conventions: false
        deadline:
          sec: 0
          nsec: 0
        lifespan:
          sec: 0
          nsec: 0
        liveliness_lease_duration:
          sec: 0
          nsec: 0
      type_description_hash: ''
    message_count: 5
  - topic_metadata:
      name: /clock
      type: rosgraph_msgs/msg/Clock
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 20
        reliability: reliable
        durability: volatile
        liveliness: automatic
        avoid_ros_namespace_conventions: false
        deadline:
          sec: 0
          nsec: 0
        lifespan:
          sec: 0
          nsec: 0
        liveliness_lease_duration:
          sec: 0
          nsec: 0
      type_description_hash: ''
    message_count: 49
  - topic_metadata:
      name: /sim/instruments
      type: rlca_interfaces/msg/Sentences
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 20
        reliability: reliable
        durability: volatile
        liveliness: automatic
        avoid_ros_namespace_conventions: false
        deadline:
          sec: 0
          nsec: 0
        lifespan:
          sec: 0
          nsec: 0
        liveliness_lease_duration:
          sec: 0
          nsec: 0
      type_description_hash: ''
    message_count: 401
  - topic_metadata:
      name: /diagnostics
      type: diagnostic_msgs/msg/DiagnosticArray
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 20
        reliability: reliable
        durability: volatile
        liveliness: automatic
        avoid_ros_namespace_conventions: false
        deadline:
          sec: 0
          nsec: 0
        lifespan:
          sec: 0
          nsec: 0
        liveliness_lease_duration:
          sec: 0
          nsec: 0
      type_description_hash: ''
    message_count: 211
  - topic_metadata:
      name: /sim/traffic
      type: rlca_interfaces/msg/Traffic
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 20
        reliability: reliable
        durability: volatile
        liveliness: automatic
        avoid_ros_namespace_conventions: false
        deadline:
          sec: 0
          nsec: 0
        lifespan:
          sec: 0
          nsec: 0
        liveliness_lease_duration:
          sec: 0
          nsec: 0
      type_description_hash: ''
    message_count: 41
  - topic_metadata:
      name: /sim/fusion/consumed
      type: rlca_interfaces/msg/Sentences
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 20
        reliability: reliable
        durability: volatile
        liveliness: automatic
        avoid_ros_namespace_conventions: false
        deadline:
          sec: 0
          nsec: 0
        lifespan:
          sec: 0
          nsec: 0
        liveliness_lease_duration:
          sec: 0
          nsec: 0
      type_description_hash: ''
    message_count: 41
  - topic_metadata:
      name: /sim/own_ship
      type: rlca_interfaces/msg/OwnShip
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 20
        reliability: reliable
        durability: volatile
        liveliness: automatic
        avoid_ros_namespace_conventions: false
        deadline:
          sec: 0
          nsec: 0
        lifespan:
          sec: 0
          nsec: 0
        liveliness_lease_duration:
          sec: 0
          nsec: 0
      type_description_hash: ''
    message_count: 401
  - topic_metadata:
      name: /sim/odometry
      type: nav_msgs/msg/Odometry
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 20
        reliability: reliable
        durability: volatile
        liveliness: automatic
        avoid_ros_namespace_conventions: false
        deadline:
          sec: 0
          nsec: 0
        lifespan:
          sec: 0
          nsec: 0
        liveliness_lease_duration:
          sec: 0
          nsec: 0
      type_description_hash: ''
    message_count: 401
  - topic_metadata:
      name: /sim/fusion/fix
      type: sensor_msgs/msg/NavSatFix
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 20
        reliability: reliable
        durability: volatile
        liveliness: automatic
        avoid_ros_namespace_conventions: false
        deadline:
          sec: 0
          nsec: 0
        lifespan:
          sec: 0
          nsec: 0
        liveliness_lease_duration:
          sec: 0
          nsec: 0
      type_description_hash: ''
    message_count: 401
  - topic_metadata:
      name: /sim/assessment
      type: rlca_interfaces/msg/Assessment
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 20
        reliability: reliable
        durability: volatile
        liveliness: automatic
        avoid_ros_namespace_conventions: false
        deadline:
          sec: 0
          nsec: 0
        lifespan:
          sec: 0
          nsec: 0
        liveliness_lease_duration:
          sec: 0
          nsec: 0
      type_description_hash: ''
    message_count: 41
  - topic_metadata:
      name: /sim/decision
      type: rlca_interfaces/msg/Decision
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 20
        reliability: reliable
        durability: volatile
        liveliness: automatic
        avoid_ros_namespace_conventions: false
        deadline:
          sec: 0
          nsec: 0
        lifespan:
          sec: 0
          nsec: 0
        liveliness_lease_duration:
          sec: 0
          nsec: 0
      type_description_hash: ''
    message_count: 41
  - topic_metadata:
      name: /sim/markers
      type: visualization_msgs/msg/MarkerArray
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 20
        reliability: reliable
        durability: volatile
        liveliness: automatic
        avoid_ros_namespace_conventions: false
        deadline:
          sec: 0
          nsec: 0
        lifespan:
          sec: 0
          nsec: 0
        liveliness_lease_duration:
          sec: 0
          nsec: 0
      type_description_hash: ''
    message_count: 41
  - topic_metadata:
      name: /sim/simulator/gear
      type: rlca_interfaces/msg/GearCommand
      serialization_format: cdr
      offered_qos_profiles:
      - history: keep_last
        depth: 20
        reliability: reliable
        durability: volatile
        liveliness: automatic
        avoid_ros_namespace_conventions: false
        deadline:
          sec: 0
          nsec: 0
        lifespan:
          sec: 0
          nsec: 0
        liveliness_lease_duration:
          sec: 0
          nsec: 0
      type_description_hash: ''
    message_count: 401
  compression_format: ''
  compression_mode: ''
  relative_file_paths:
  - bag_0.mcap
  files:
  - path: bag_0.mcap
    starting_time:
      nanoseconds_since_epoch: 0
    duration:
      nanoseconds: 40000000000
    message_count: 2529
  custom_data:
    rlca_format: '1'
    rlca_version: 0.1.0
    rlca_run_id: 1cf242a3d692
  ros_distro: jazzy
