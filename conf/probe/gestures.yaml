defaults:
  - attention
  - trajectories
