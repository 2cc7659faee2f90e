# A boat's settings, for ./run boat params_file:=FILE. Paths are relative to the folder that it is started in.
helm:
  ros__parameters:
    vessel: lanxin  # Its coefficients are assumed: replace it with the file that rlca identify writes.
    steering: serial:///dev/ttyUSB1?baud=4800
    throttle: manual
    speed_mps: 2.5
fusion:
  ros__parameters:
    nmea: udp://127.0.0.1:10110,serial:///dev/ttyUSB0?baud=38400
decision:
  ros__parameters:
    route: route.gpx
    area: area.geojson
