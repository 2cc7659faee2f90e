extends: paper_printed
task_settings:
  rewards: {course_factor: 0.5}
