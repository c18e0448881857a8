# @package _global_
# The harmony study's small model and its probes, on a suffix harmony in synthetic speech.
defaults:
  - harmony_laptop
  - _self_

name: suffix_harmony
data:
  language: suffix_harmony
