accelerator: auto # or cpu, gpu
devices: 1 # of one machine, which share each of a GAN's batches
precision: 32-true # or bf16-mixed, for WaveGAN
backend: auto # GestNet: eager, compiled. WaveGAN: direct, spectral, unfolded
workers: 1 # processes that share a stack of seeds; null is one per core, up to 8
threads: null # in each process; null is torch's choice
checkpoint_every: 1000 # steps
checkpoint_seconds: 180 # or sooner, if steps are slow
snapshots: [] # steps to keep, besides the last
