# docker compose -f docker/compose.yaml up -d boat
# RLCA_DATA is a folder that user 1000 can write. For the boat it holds boat.yaml and the files that this names.
name: rlca

services:
  boat:
    image: rlca:boat
    build: {context: .., dockerfile: docker/Dockerfile, target: boat}
    network_mode: host  # For the instruments' UDP broadcasts. DDS stays on the loopback interface.
    restart: unless-stopped
    stop_grace_period: 40s
    cap_drop: [ALL]
    security_opt: ["no-new-privileges:true"]
    group_add: [dialout]
    # devices: [/dev/ttyUSB0]
    volumes: ["${RLCA_DATA:-/var/lib/rlca}:/data"]

  train:
    image: rlca:train
    build: {context: .., dockerfile: docker/Dockerfile, target: train}
    profiles: [train]
    volumes: ["${RLCA_DATA:-/var/lib/rlca}:/data"]

  test:
    image: rlca:test
    build: {context: .., dockerfile: docker/Dockerfile, target: test}
    profiles: [test]
    shm_size: 512m
