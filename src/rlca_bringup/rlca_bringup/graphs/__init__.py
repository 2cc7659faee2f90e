"""Each module here holds one `GRAPH`, started by `./run NAME` and by `launch/NAME.launch.py`."""
