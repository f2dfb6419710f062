# A config that names its own general corpus or model is a whole experiment. Any other is laid
# over config.yaml, which thus never leaks into another experiment.
if not (isinstance(config.get("general"), dict) and config["general"].keys() & {"train", "model"}):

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
    include: "workflow/rules/reverse.smk"


rule all:
    default_target: True
    input:
        results("summary.tsv"),


onstart:
    lock_results()


onsuccess:
    print_new_reports()
