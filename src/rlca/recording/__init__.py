"""Bags: recording a run, reading it back, and running it again through today's stages."""

FORMAT = 1
"""The version of what our bags hold. It rises when an older reader would misread them."""
FORMAT_KEY = "rlca_format"
METADATA_FILE = "metadata.yaml"
METADATA_ROOT = "rosbag2_bagfile_information"
