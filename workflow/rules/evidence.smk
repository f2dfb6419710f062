# The files that a domain's report draws on.


def report_inputs(wildcards):
    domain = wildcards.domain
    systems = systems_of(domain)
    outside = setting(domain, "outside_systems") if domain != "general" else {}
    # All domains share the general models' translations of general text.
    general = {True: f"{domain}/general", False: "general/test"}
    files = {
        "test": translations(f"{domain}/test", ["reference", *systems, *outside]),
        "dev": translations(f"{domain}/dev", ["reference", *systems]),
    }
    if experiment.general.has("test"):
        files["general"] = [
            results("general/test/reference.txt"),
            *(results(f"{general[SYSTEMS[name].is_tuned]}/{name}.txt") for name in systems),
        ]
    if PRETRAINED:
        files["pretrained"] = general_model(1)
    return files | {"synonyms": path for path in thesaurus()}


def thesaurus():
    name = experiment.evaluation.synonyms
    return [local_file(name, "evaluation.synonyms")] if name else []


def provenance(wildcards):
    domain = wildcards.domain
    tuned = {name: SYSTEMS[name] for name in single_networks_of(domain) if SYSTEMS[name].is_tuned}
    counts, selections = ["general/counts.tsv"], {}
    if domain != "general":
        sides = ["source", "target"] if HAS_TARGET_POOL else ["source"]
        counts += [
            f"{domain}/counts.tsv",
            *(f"pool/{side}.counts.tsv" for side in sides if pool_parts(side)),
            f"{domain}/selection/counts.tsv",
            f"{domain}/synthetic/counts.tsv",
            *(f"{domain}/selected/{side}.counts.tsv" for side in sides),
            f"{domain}/adapted/counts.tsv",
        ]
        selections = {
            "For the paper's method": results(f"{domain}/selection/source.txt"),
            "For the adapted system": selected(domain, sides[-1]),
        }
    if not experiment.general.train:
        counts.insert(0, "general/own/counts.tsv")
    trained = [] if PRETRAINED else MEMBERS
    return {
        "general_curves": {f"model {m}": results(f"general/curves/{m}.tsv") for m in trained},
        "tuning_curves": {
            name: results(f"{domain}/curves/{system.models[0]}.tsv")
            for name, system in tuned.items()
        },
        "selections": selections,
        "counts": list(map(results, counts)),
    }


def provenance_files(wildcards):
    groups = provenance(wildcards).values()
    return [
        path for group in groups for path in (group.values() if isinstance(group, dict) else group)
    ]


def outside_file(wildcards):
    name = experiment.domains[wildcards.domain].outside_systems[wildcards.system]
    return local_file(name, f"domains.{wildcards.domain}.outside_systems.{wildcards.system}")


def print_new_reports():
    for domain in REPORTED:
        digest = Path(results(f"{domain}/report.txt"))
        if digest.exists() and digest.stat().st_mtime >= STARTED:
            print(f"\n{domain}\n{digest.read_text('utf-8')}Report: {digest.with_suffix('.html')}\n")
