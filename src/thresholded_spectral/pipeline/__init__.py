"""The workflow's jobs: what each needs and makes, and the steps that they run. Snakemake schedules them."""
