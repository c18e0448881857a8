defaults:
  - innovation
  - progression
  - latents
  - forcing
  - harmony
  - interpolation
  - people
