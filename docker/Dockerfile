# Build from the repository's root:  docker build -f docker/Dockerfile --target boat -t rlca:boat .
# Every target is ./run setup on the official ROS image, which exists for amd64 and arm64.

FROM ros:jazzy AS base
SHELL ["/bin/bash", "-o", "pipefail", "-c"]
# Kernels compiled for a generic processor stay valid on the machine that the image is moved to.
ENV NUMBA_CACHE_DIR=/opt/rlca/.kernels NUMBA_CPU_NAME=generic
# Ubuntu keeps only the newest version of a package, so a pin would break the build.
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends python3-dev python3-venv \
    && rm -rf /var/lib/apt/lists/* \
    && install -d -o 1000 -g 1000 /opt/rlca /data
COPY --chown=1000:1000 . /opt/rlca
USER 1000:1000
WORKDIR /opt/rlca
RUN /ros_entrypoint.sh ./run setup
ENTRYPOINT ["/ros_entrypoint.sh", "/opt/rlca/run"]

FROM base AS train
RUN /ros_entrypoint.sh ./run setup train
WORKDIR /data
CMD ["rlca", "train", "default", "--out", "default"]

# With launch_pytest installed, no launch test is skipped.
FROM base AS test
USER 0
# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends ros-jazzy-launch-pytest \
    && rm -rf /var/lib/apt/lists/*
USER 1000:1000
RUN /ros_entrypoint.sh ./run setup test
CMD ["test"]

FROM base AS pruned
RUN .env/bin/python -m pip uninstall --yes --quiet cmake ninja uv && rm -rf .colcon/log tests benchmarks docs

# No compiler and no torch.
FROM ros:jazzy-ros-core AS boat
ENV NUMBA_CACHE_DIR=/opt/rlca/.kernels NUMBA_CPU_NAME=generic
RUN install -d -o 1000 -g 1000 /data
COPY --from=pruned --chown=1000:1000 /opt/rlca /opt/rlca
USER 1000:1000
WORKDIR /data
ENTRYPOINT ["/ros_entrypoint.sh", "/opt/rlca/run"]
CMD ["boat", "params_file:=boat.yaml", "state_folder:=state"]
