# @package _global_
# The same study with enough seeds to settle its main effect.
defaults:
  - nzebi_20seeds
  - _self_

name: nzebi_200seeds
seeds: 200
