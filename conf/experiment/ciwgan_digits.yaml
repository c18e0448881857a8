# @package _global_
# A small ciwGAN for a folder of spoken digits. experiments/codes/README.md has the command.
defaults:
  - ciwgan_laptop
  - _self_

name: ciwgan_digits
data:
  path: digits # the folder
  too_long: crop
