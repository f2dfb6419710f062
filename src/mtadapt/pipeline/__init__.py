"""The plan of an experiment, its jobs, and new working folders.

`plan` and the modules that it imports say which files exist and what each is made from. They are
plain Python, and quick to import. Snakemake orders, schedules and reruns the jobs. The rest of
this package does only what Snakemake cannot:

- `stages` says when a change of mtadapt's code outdates a result. Snakemake sees only rules.
- `store` keeps costly results and checkpoints by content. Snakemake deletes a job's outputs when
  it starts or fails, and reruns all that follows a rerun job, even if nothing came out different.
- `job` gives a function typed arguments and a log, and gives outputs their names only when they
  are whole, which holds even if Snakemake itself is killed.
- `gpus` hands out particular GPUs. Snakemake only counts them.
"""
