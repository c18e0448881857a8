# @package _global_
# A small ciwGAN for a folder of spoken digits at 8 kHz. docs/codes.md has the command.
defaults:
  - harmony_laptop
  - override /model: ciwgan
  - override /probe: codes
  - _self_

name: ciwgan_digits
data:
  path: ???
  too_long: crop
recipe:
  code_lr: 2.0e-4
