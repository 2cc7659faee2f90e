# For Figures 21 and 22. The paper does not say how this model was trained: the starts are assumed.
extends: paper
task_settings:
  arena:
    obstacles:
    - {fraction: 0.35}
    - {fraction: 0.7, scatter_m: 150}
optimiser: {updates_per_step: 0.25}
