# Slurm with a GPU for each job, or trainer.devices of them.
defaults:
  - slurm_cpu

gres: gpu:${oc.select:trainer.devices,1}
cpus_per_task: 4
mem_gb: 16
