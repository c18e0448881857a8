# @package _global_
# Does GestNet say pairs of a root and a suffix that it was never trained on?
defaults:
  - override /probe: gestural_harmony
  - _self_

name: nzebi_heldout
seeds: 50
epochs: 200
data:
  held_out: 0.2
