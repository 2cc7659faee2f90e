format: 1
name: overtaken
description: Rules 13 and 17. A faster boat comes up from astern and does not give way.
own: {east_m: 0, north_m: 0, heading_deg: 0, speed_mps: 5.6}
route:
- {east_m: 0, north_m: 1600}
targets:
- {id: 1, east_m: 0, north_m: -476, course_deg: 0, speed_mps: 9, length_m: 7}
