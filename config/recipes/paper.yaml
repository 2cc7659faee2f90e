# The paper's method, with its rewards rebalanced so that it learns to keep clear by the rules. Everything else is as
# in paper_printed. docs/paper.md shows what happens without each change.
extends: paper_printed
task_settings:
  rewards:
    course_factor: 1  # Printed: 200, at which a collision costs less than the turn that avoids it.
    terminal: 1000  # Printed: 10,000. The state has no range to the terminal, so the boat chases false signs of it.
    collision: -4000  # Printed: -2,000.
    colregs: -100  # Printed: -10, which is less than it costs to obey.
    judged: course  # Penalising port rudder alone pays the boat to turn to port before the penalty begins.
    risk_distance_m: 60  # Assumed: a dynamic area of 600 m, which leaves time for the early action of Rule 16.
