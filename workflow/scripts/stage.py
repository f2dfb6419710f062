"""Every rule's script: call `params.stage` with the rule's named files and other params."""

from pathlib import Path

from mtadapt.stage import run_stage

if __name__ == "__main__":
    job = snakemake  # noqa: F821
    arguments = dict([*job.input.items(), *job.output.items(), *job.params.items()])
    label = " ".join([job.rule, *job.wildcards])
    run_stage(arguments.pop("stage"), arguments, Path(job.log[0]), label)
