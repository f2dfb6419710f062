# The plan of the experiment, and what ties it to this run of Snakemake.

import os
import sys
import time

from filelock import FileLock, Timeout

from mtadapt import project
from mtadapt.base.errors import InputError
from mtadapt.base.lines import write_lines
from mtadapt.config.experiment import Experiment
from mtadapt.pipeline import stages, store
from mtadapt.pipeline.machine import Machine
from mtadapt.pipeline.plan import Plan, one_of, present


def plainly(function):
    """Have a function's InputError end the run with its message alone."""

    def call(argument):
        try:
            return function(argument)
        except InputError as error:
            sys.exit(str(error))

    return call


experiment = plainly(Experiment.parse)(config)
plan = plainly(Plan)(experiment)
general, paths, sources = plan.general, plan.general.paths, plan.general.sources

STARTED = time.time()
STAGE = "../scripts/stage.py"
ENVIRONMENT = "../../envs/mtadapt.yaml"
os.environ.update(MTADAPT_PACKAGE=str(project.PACKAGE), MTADAPT_PIPELINE=str(project.PIPELINE))

if workflow.resource_settings.nodes is not None or workflow.remote_exec:
    machine = Machine.cluster(experiment.hardware.gpus)
else:
    cores = workflow.resource_settings.cores or 1
    machine = Machine.local(cores, experiment.hardware.gpus, networks=len(general.trained))
    workflow.register_resource("_cores", machine.cores)
    workflow.register_resource("gpu", machine.gpus)

# Snakemake takes a result of which it has no record for a fresh one. The first jobs depend on this
# file, which is as old as the records, so in a folder that was copied without them, all run again.
RECORDS = Path(".snakemake/records-begin")
if not RECORDS.exists():
    write_lines(RECORDS, ["Snakemake has no record of results that are older than this file."])

# Unlike Snakemake's own lock, this one ends with its process, so a killed run can be restarted.
RUN_LOCK = FileLock(paths.file(".lock"), blocking=False)


wildcard_constraints:
    domain=one_of(experiment.domains),
    owner=one_of(plan.owners),
    section=one_of(sources.sections),
    set="[a-z]+[0-9]*",
    side="source|target",


def restore_default_target(check=workflow.check):
    """Snakemake forgets that of an included Snakefile, as ours is in a working folder. Its check
    is the one step between reading the last Snakefile and choosing the targets."""
    workflow.default_target = workflow.default_target or "all"
    check()


workflow.check = restore_default_target


def lock_results():
    try:
        RUN_LOCK.acquire()
    except Timeout:
        sys.exit(f"Another run is writing to {experiment.results}; wait for it to end.")


def pass_on_forcing():
    """Tell the store which jobs the user forced. Snakemake forces killed ones too; they resume."""
    asked, dag = workflow.dag_settings, workflow.dag
    files = dag.forcefiles & dag.targetfiles if asked.forcerun or asked.forcetargets else set()
    jobs = [j for j in dag.needrun_jobs() if j.rule in dag.forcerules or files & set(j.output)]
    labels = [store.label_of(job.rule.name, job.wildcards) for job in jobs]
    store.force(Path(paths.file(store.FOLDER)), labels)


def print_new_reports():
    for domain in plan.reported:
        digest = Path(paths.file(f"{domain}/report.txt"))
        if digest.exists() and digest.stat().st_mtime >= STARTED:
            print(f"\n{domain}\n{digest.read_text('utf-8')}Report: {digest.with_suffix('.html')}\n")
