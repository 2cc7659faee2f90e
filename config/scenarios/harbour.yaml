# The coast is made up. The bay behind the eastern headland has room for a survey.
format: 1
name: harbour
description: From the marina to the eastern bay, through the harbour's mouth while the ferry comes in.
origin: {lat: 56, lon: 4}
chart: harbour.geojson
own: {east_m: -280, north_m: 400, heading_deg: 160, speed_mps: 4.0}
route:
- {east_m: 1400, north_m: 300}
targets:
- id: 1
  name: Ferry
  length_m: 70
  track: [[-60, -185, -1300], [120, 58, -425], [235, 58, 150], [330, 30, 400], [450, -8, 520], [3000, -8, 520]]
- {id: 2, name: Coaster, east_m: 212, north_m: 510, length_m: 110, heading_deg: 0}
- {id: 3, name: Tanker at anchor, east_m: 1400, north_m: -450, length_m: 140, heading_deg: 250}
- id: 4
  name: Yacht
  length_m: 11
  status: sailing
  track: [[-60, 1750, 50], [470, 640, -290], [900, -300, -480], [1200, -700, -1100]]
