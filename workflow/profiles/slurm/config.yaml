# Needs the `slurm` extra. Each rule states its threads, memory and time.
# Add your site's values: --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 100
latency-wait: 30
rerun-incomplete: true
# sacct would hang on a cluster without accounting.
slurm-status-command: squeue
slurm-init-seconds-before-status-checks: 5
