defaults:
  - sweep
  - _self_
  - trainer: default
  - model: gestnet
  - data: nzebi
  - optimizer: adam
  - probe: gestures
  - annotator: default
  - stats: builtin
  - logger: wandb
  - override hydra/sweeper: stacking
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

name: default # of the folder that holds the sweep
seed: 0
seeds: null # with -m and no seed=, train seeds 0 to this number less one
epochs: null # GestNet's length
steps: null # WaveGAN's length, in generator updates
resume: null # a stored run, to continue whatever the code's version

hydra:
  help:
    app_name: phonoprobe train
    header: "phonoprobe train [+experiment=NAME] [key=value ...] [-m]"
    footer: "A value may be a sweep: key=a,b or seed=range(0,50). -m trains all of the experiment's seeds."
