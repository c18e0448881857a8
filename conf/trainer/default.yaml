accelerator: auto # or cpu, gpu
precision: 32-true
backend: auto # or eager, compiled
workers: 1 # processes that share a stack of seeds; null is one per core, up to 8
threads: null # in each process; null is torch's choice
checkpoint_every: 100
snapshots: [] # steps to keep, besides the last
