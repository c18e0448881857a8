# @package _global_
# Tries fiwGAN's pipeline in seconds. It learns no speech.
defaults:
  - harmony_smoke
  - override /model: fiwgan
  - override /probe: codes
  - _self_

name: fiwgan_smoke
probe:
  codes:
    samples: 100
