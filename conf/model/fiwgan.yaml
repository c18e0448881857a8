# @package _global_
defaults:
  - wavegan
  - _self_

model:
  _target_: phonoprobe.models.infowavegan.FiwGAN
  code_size: 3 # bits: each of the first latent variables is 0 or 1

recipe:
  _target_: phonoprobe.training.informative.InformativeGP
  code_lr: 1.0e-4 # of the RMSprop with which the generator and the Q-network learn the code
