rosbag2_bagfile_information:
  version: 9
  storage_identifier: mcap
  starting_time:
    nanoseconds_since_epoch: 1798904411462688996
  duration:
    nanoseconds: 124949687597
  message_count: 8977
  topics_with_message_count:
  - topic_metadata:
      name: /boat/setup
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
      name: /boat/helm/status
      type: rlca_interfaces/msg/HelmStatus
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
    message_count: 626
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
    message_count: 620
  - topic_metadata:
      name: /boat/fusion/consumed
      type: rlca_interfaces/msg/Sentences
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
    message_count: 125
  - topic_metadata:
      name: /boat/own_ship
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
    message_count: 1236
  - topic_metadata:
      name: /boat/odometry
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
    message_count: 1236
  - topic_metadata:
      name: /boat/fusion/fix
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
    message_count: 1236
  - topic_metadata:
      name: /boat/fusion/health
      type: rlca_interfaces/msg/Health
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
    message_count: 1855
  - topic_metadata:
      name: /boat/decision/readiness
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
    message_count: 434
  - topic_metadata:
      name: /boat/traffic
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
    message_count: 124
  - topic_metadata:
      name: /boat/assessment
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
    message_count: 124
  - topic_metadata:
      name: /boat/decision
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
    message_count: 124
  - topic_metadata:
      name: /boat/helm/order
      type: rlca_interfaces/msg/HelmOrder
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
    message_count: 1232
  compression_format: ''
  compression_mode: ''
  relative_file_paths:
  - bag_0.mcap
  files:
  - path: bag_0.mcap
    starting_time:
      nanoseconds_since_epoch: 1798904411462688996
    duration:
      nanoseconds: 124949687597
    message_count: 8977
  custom_data:
    rlca_format: '1'
    rlca_version: 0.2.0
    rlca_run_id: 84e702c75247
  ros_distro: jazzy
