# What `train` and `probe` share.
root: multirun
wait: true # false submits to Slurm and returns; finish with `phonoprobe analyze`

hydra:
  mode: MULTIRUN # a single run is a sweep of one
  output_subdir: null
  sweep:
    dir: ${root}/sweeps/${name}/${now:%Y-%m-%d_%H-%M-%S_%f}
    subdir: .
