# Slurm without a GPU, for GestNet. Other keys are those of Hydra's submitit_slurm.
defaults:
  - submitit_slurm

partition: null
account: null
timeout_min: 240 # a job that needs longer saves and queues again
max_num_timeout: 100 # how often it may
signal_delay_s: 120 # its notice, before the limit
cpus_per_task: 1
mem_gb: 4
name: phonoprobe
stderr_to_stdout: true
