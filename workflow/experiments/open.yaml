# The open benchmark: English to Spanish, with three domains. docs/experiments.md describes the
# folder that it reads; point at yours with `--config data=FOLDER`.

results: results/open
data: ../shared/corpora/en-es
languages: {source: en, target: es}

general:
  train: {source: general/train.en.gz, target: general/train.es.gz}
  dev: {source: general/dev.en.gz, target: general/dev.es.gz}
  test: {source: general/test.en.gz, target: general/test.es.gz}

pool:
  source: pool/pool.en.gz
  target: pool/pool.es.gz

domains:
  ecom:
    test: {source: ecom/test.en.gz, target: ecom/test.es.gz}
    dev: {source: ecom/dev.en.gz, target: ecom/dev.es.gz}
    sample: ecom/sample.en.gz
    memory: {source: ecom/memory.en.gz, target: ecom/memory.es.gz}
  it:
    test: {source: it/test.en.gz, target: it/test.es.gz}
    dev: {source: it/dev.en.gz, target: it/dev.es.gz}
    sample: it/sample.en.gz
    memory: {source: it/memory.en.gz, target: it/memory.es.gz}
  medical:
    test: {source: medical/test.en.gz, target: medical/test.es.gz}
    dev: {source: medical/dev.en.gz, target: medical/dev.es.gz}
    sample: medical/sample.en.gz
    memory: {source: medical/memory.en.gz, target: medical/memory.es.gz}

subwords: {merges: 4000}
network: {dropout: 0}
training: {epochs: 2}
selection: {max_lines: 6000}
