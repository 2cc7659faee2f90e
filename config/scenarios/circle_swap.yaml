format: 1
name: circle_swap
description: Eight boats, all steered by the policy, swap places across a circle.
own: {east_m: 0, north_m: -800, heading_deg: 0, speed_mps: 5.6}
route:
- {east_m: 0, north_m: 800}
targets:
- {id: 1, east_m: -565.7, north_m: -565.7, course_deg: 45, speed_mps: 5.6, route: [{east_m: 565.7, north_m: 565.7}]}
- {id: 2, east_m: -800, north_m: 0, course_deg: 90, speed_mps: 5.6, route: [{east_m: 800, north_m: 0}]}
- {id: 3, east_m: -565.7, north_m: 565.7, course_deg: 135, speed_mps: 5.6, route: [{east_m: 565.7, north_m: -565.7}]}
- {id: 4, east_m: 0, north_m: 800, course_deg: 180, speed_mps: 5.6, route: [{east_m: 0, north_m: -800}]}
- {id: 5, east_m: 565.7, north_m: 565.7, course_deg: 225, speed_mps: 5.6, route: [{east_m: -565.7, north_m: -565.7}]}
- {id: 6, east_m: 800, north_m: 0, course_deg: 270, speed_mps: 5.6, route: [{east_m: -800, north_m: 0}]}
- {id: 7, east_m: 565.7, north_m: -565.7, course_deg: 315, speed_mps: 5.6, route: [{east_m: -565.7, north_m: 565.7}]}
