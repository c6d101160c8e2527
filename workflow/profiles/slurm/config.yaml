# Needs the `slurm` extra. Each job has one thread, and its rule states its memory and time.
# Add your site's values: --default-resources slurm_account=NAME slurm_partition=NAME
executor: slurm
jobs: 100
latency-wait: 30
rerun-incomplete: true
# sacct would hang on a cluster without accounting. The plugin still turns to it where squeue forgets a job
# (MinJobAge) within three status intervals, so shortening that interval would weaken this guard.
slurm-status-command: squeue
