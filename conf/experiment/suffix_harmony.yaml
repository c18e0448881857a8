# @package _global_
# A small WaveGAN and the harmony study's probes, on a suffix harmony in synthetic speech.
defaults:
  - harmony_paper
  - _self_

name: suffix_harmony
steps: 12000
model:
  width: 32
data:
  language: suffix_harmony
  sample_rate: 8000
  length: 5120
  batch_size: 8
recipe:
  critic_updates: 3
  halve_lr_every: 5000
optimizer:
  lr: 5.0e-4
trainer:
  checkpoint_every: 250
  snapshots: [4000, 8000, 12000]
