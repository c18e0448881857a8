# @package _global_
# Tries the whole pipeline in seconds. It learns no speech.
defaults:
  - harmony_paper
  - _self_

name: harmony_smoke
steps: 20
model:
  width: 4
data:
  batch_size: 8
trainer:
  checkpoint_every: 2
  snapshots: [10, 20]
