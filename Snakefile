# A config that names its own general corpus or model is a whole experiment. Any other is laid
# over config.yaml, which thus never leaks into another experiment.
if not (isinstance(config.get("general"), dict) and config["general"].keys() & {"train", "model"}):

    configfile: "config.yaml"


include: "workflow/setup.smk"
include: "workflow/rules/fetch.smk"
include: "workflow/rules/split.smk"
include: "workflow/rules/train.smk"
include: "workflow/rules/translate.smk"
include: "workflow/rules/pretrained.smk"
include: "workflow/rules/synthetic.smk"
include: "workflow/rules/adapted.smk"
include: "workflow/rules/memory.smk"
include: "workflow/rules/combined.smk"
include: "workflow/rules/report.smk"


rule all:
    default_target: True
    input:
        paths.file("summary.tsv"),


onstart:
    lock_results()
    pass_on_forcing()


onsuccess:
    print_new_reports()
