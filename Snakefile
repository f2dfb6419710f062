# A config that names its own general corpus is a whole experiment. Any other is laid over the
# quick start, which thus never leaks into another experiment.
if "general" not in config:

    configfile: "config.yaml"


include: "workflow/rules/common.smk"
include: "workflow/rules/resources.smk"
include: "workflow/rules/corpora.smk"
include: "workflow/rules/rounds.smk"
include: "workflow/rules/systems.smk"
include: "workflow/rules/evidence.smk"
include: "workflow/rules/fetch.smk"
include: "workflow/rules/split.smk"
include: "workflow/rules/subwords.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/translate.smk"
include: "workflow/rules/synthetic.smk"
include: "workflow/rules/adapted.smk"
include: "workflow/rules/report.smk"


if PRETRAINED:

    include: "workflow/rules/pretrained.smk"


rule all:
    default_target: True
    input:
        results("summary.tsv"),


onstart:
    lock_results()


onsuccess:
    print_new_reports()
