# @package _global_
# A small model at 8 kHz, for at most 90 minutes on two cores.
defaults:
  - harmony_paper
  - _self_

name: harmony_laptop
steps: 12000
model:
  width: 32
  phase_shuffle: 1 # at 8 kHz, as long a time as 2 at 16 kHz
data:
  sample_rate: 8000
  length: 5120
  batch_size: 8
recipe:
  average_over: 300 # steps
  critic_updates: 3
  halve_lr_every: 5000
optimizer:
  lr: 5.0e-4
trainer:
  checkpoint_every: 250
  snapshots: [4000, 8000, 12000]
