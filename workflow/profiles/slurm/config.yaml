# snakemake --profile workflow/profiles/slurm results/ecom/report.tsv
# docs/clusters.md says how to add an account and partitions.
executor: slurm
jobs: 100
local-cores: 2
latency-wait: 60
retries: 3  # Each gets more memory and time, and resumes.
keep-going: true

# Megabytes and minutes.
default-resources:
  nodes: 1  # Or else the GPUs of a job could be on several.
  mem_mb: int(attempt * (3000 + input.size_mb))
  runtime: int(attempt * (30 + input.size_mb / 20))

set-resources:
  train: &training
    mem_mb: int(attempt * (6000 + 2 * input.size_mb))
    runtime: int(min(2880, attempt * (60 + 4 * input.size_mb)))
  fine_tune: *training
  adapt: *training
  train_on_memory: *training
  train_phrase: &phrases
    mem_mb: int(attempt * (3000 + 100 * min(input.size_mb, 80)))
    runtime: int(attempt * (30 + input.size_mb / 2))
  train_teacher: *phrases
  train_memory_phrases: *phrases
  combine: *phrases
