# @package _global_
# Tries ciwGAN's pipeline in seconds. It learns no speech.
defaults:
  - harmony_smoke
  - override /model: ciwgan
  - override /probe: codes
  - _self_

name: ciwgan_smoke
probe:
  codes:
    samples: 100
