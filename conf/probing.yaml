defaults:
  - sweep
  - _self_
  - probe: none # the command puts all of the run's study here
  - annotator: default
  - stats: builtin
  - logger: wandb
  - override hydra/sweeper: stacking
  - override hydra/job_logging: none
  - override hydra/hydra_logging: none

name: probe # of the folder that holds the sweep
run: null # one or several, as `phonoprobe ls` prints them
step: last # or all, or steps that have snapshots
seed: null # null is all of a run's seeds
data:
  path: null # where the run's recordings are, if they have moved; only the annotator reads them

hydra:
  help:
    app_name: phonoprobe probe
    header: "phonoprobe probe run=RUN [step=A,B] [probe=NAME] [key=value ...] [-m]"
    footer: "run=, step=, seed= and probe= take lists. Any other key=a,b gives conditions that are analysed apart."
