# Chinea-Ríos, Peris and Casacuberta (WMT 2017) at full size. It wants a GPU.
# The test sets are yours to supply under `data`; only the domains that you build need theirs.

results: results/paper
data: data/paper
languages: {source: en, target: es}

general:
  train:
    source:
      <<: &common_crawl
        url: https://www.statmt.org/wmt13/training-parallel-commoncrawl.tgz
        sha256: c7a74e2ea01ac6c920123108627e35278d4ccb5701e15428ffa34de86fa3a9e5
      member: commoncrawl.es-en.en
    target: {<<: *common_crawl, member: commoncrawl.es-en.es}
  dev:
    source:
      <<: &news
        url: https://www.statmt.org/wmt14/dev.tgz
        sha256: cda0f85309e8ea4c9c2bc142cd795fb2771a5939ed5b4527b525dae05fa0c145
      member: dev/newstest2013.en
    target: {<<: *news, member: dev/newstest2013.es}
  test:
    source: {<<: *news, member: dev/newstest2012.en}
    target: {<<: *news, member: dev/newstest2012.es}

pool:
  source:
    url: https://www.statmt.org/lm-benchmark/1-billion-word-language-modeling-benchmark-r13output.tar.gz
    sha256: 01ba60381110baf7f189dfd2b8374de371e8c9a340835793f190bdae9e90a34e
    member: "*/training-monolingual.tokenized.shuffled/news.en-*"
    detokenise: true

domains:
  xerox:
    test: {source: xerox/test.en, target: xerox/test.es}
  it:
    test: {source: it/test.en, target: it/test.es}
  ecom:
    test: {source: ecom/test.en, target: ecom/test.es}
  eu:
    test: {source: eu/test.en, target: eu/test.es}
  khresmoi:
    test: {source: khresmoi/test.en, target: khresmoi/test.es}

subwords: {merges: 32000, fold_case: false}

network:
  embedding_size: 512
  encoder_size: 512
  decoder_size: 512
  attention_size: 512
  tie_embeddings: false
  lexical_shortcut: false
  noise: 0.01
  dropout: 0

training:
  optimiser: adam
  learning_rate: 0.0002
  schedule: constant
  clip_norm: 1
  label_smoothing: 0
  batch_tokens: 2000
  epochs: 20
  validate_every: 5000
  patience: 10

ensemble: {members: 4}

# The paper looks at the test source, and kept 150,000 to 300,000 lines.
selection: {guide: test, max_lines: 300000}

fine_tuning:
  optimiser: sgd
  learning_rate: 0.05
  schedule: constant
  label_smoothing: 0
  batch_tokens: 2000
  epochs: 3
  validate_every: 1000

decoding: {beam_size: 6, length_limit: 1, length_slack: 0}
