# @package _global_
# A small model at 8 kHz, for half an hour on one core.
defaults:
  - harmony_paper
  - _self_

name: harmony_laptop
steps: 6000
model:
  width: 32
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
  snapshots: [2000, 3000, 4000, 5000, 6000]
