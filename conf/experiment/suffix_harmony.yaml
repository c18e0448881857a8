# @package _global_
# The small WaveGAN and the harmony study's probes, on a suffix harmony in synthetic speech.
defaults:
  - harmony_laptop
  - _self_

name: suffix_harmony
data:
  language: suffix_harmony
