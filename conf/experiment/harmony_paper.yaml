# @package _global_
# The study of Beguš (2022) at its own size.
defaults:
  - override /model: wavegan
  - override /data: harmony
  - override /probe: speech
  - _self_

name: harmony_paper
steps: 20990
optimizer:
  lr: 1.0e-4
  betas: [0.5, 0.9]
trainer:
  snapshots: [7453, 9740, 14900, 20990]
