# @package _global_
model:
  _target_: phonoprobe.models.wavegan.WaveGAN
  width: 64
  kernel_size: 25
  latent_size: 100
  phase_shuffle: 2 # the largest shift; 0 is none

recipe:
  _target_: phonoprobe.training.adversarial.WassersteinGP
  critic_updates: 5
  penalty_weight: 10.0
  halve_lr_every: null # steps; the rate falls smoothly
  average_over: null # steps; snapshots and previews then have a moving average of the generator's weights
