# @package _global_
# A small ciwGAN at 8 kHz, for two cores. Set data.path for your own words.
defaults:
  - harmony_paper
  - override /model: ciwgan
  - override /probe: codes
  - _self_

name: ciwgan_laptop
steps: 12000
model:
  width: 32
data:
  sample_rate: 8000
  length: 5120
  batch_size: 8
recipe:
  critic_updates: 3
  halve_lr_every: 5000
  code_lr: 2.0e-4
optimizer:
  lr: 5.0e-4
trainer:
  checkpoint_every: 250
  snapshots: [4000, 8000, 12000]
