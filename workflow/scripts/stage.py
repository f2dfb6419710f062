"""Every rule's script: call `params.stage` with the rule's named files and other params."""

from mtadapt.pipeline.job import Job

if __name__ == "__main__":
    Job.of(snakemake).run()  # noqa: F821
