# @package _global_
# ciwGAN at its published size, for a GPU. Set data.path for your own words.
defaults:
  - harmony_paper
  - override /model: ciwgan
  - override /probe: codes
  - _self_

name: ciwgan_full
steps: 20000
trainer:
  snapshots: [5000, 10000, 15000, 20000]
