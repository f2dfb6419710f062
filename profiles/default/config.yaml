# Snakemake applies this to every run. With it, a killed run is restarted by the same command.
rerun-incomplete: true
nolock: true  # The workflow takes a lock of its own.
