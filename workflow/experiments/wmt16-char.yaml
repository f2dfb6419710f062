# Chung, Cho and Bengio (WMT 2016) at full size, English to German. It wants GPUs.
# For another language, add its file from wmt16-char/ after this one:
#   snakemake --configfile workflow/experiments/wmt16-char{,/fi}.yaml --cores 8

results: results/wmt16-char/de
languages: {source: en, target: de}

general:
  train:
    - source:
        <<: &europarl
          url: https://www.statmt.org/wmt13/training-parallel-europarl-v7.tgz
          sha256: 0224c7c710c8a063dfd893b0cc0830202d61f4c75c17eb8e31836103d27d96e7
        member: training/europarl-v7.de-en.en
      target: {<<: *europarl, member: training/europarl-v7.de-en.de}
    - source:
        <<: &common_crawl
          url: https://www.statmt.org/wmt13/training-parallel-commoncrawl.tgz
          sha256: c7a74e2ea01ac6c920123108627e35278d4ccb5701e15428ffa34de86fa3a9e5
        member: commoncrawl.de-en.en
      target: {<<: *common_crawl, member: commoncrawl.de-en.de}
    - source:
        <<: &commentary
          url: https://data.statmt.org/wmt16/translation-task/training-parallel-nc-v11.tgz
          sha256: cfe8ab047e05043476e498ee765c98e939c7b7d6d294e856344c84476b619d6a
        member: training-parallel-nc-v11/news-commentary-v11.de-en.en
      target: {<<: *commentary, member: training-parallel-nc-v11/news-commentary-v11.de-en.de}
  dev: {sacrebleu: wmt15}
  test: {sacrebleu: wmt16}

cleaning: {max_words: 50}
subwords: {merges: 30000, fold_case: false, target: characters}

network:
  cell: gru
  decoder_layers: 2
  embedding_size: 512
  encoder_size: 512
  decoder_size: 1024
  attention_size: 512
  attention_sees_previous: true
  tie_embeddings: false
  lexical_shortcut: false
  noise: 0
  dropout: 0

training:
  learning_rate: 0.0001
  schedule: constant
  clip_norm: 1
  label_smoothing: 0
  batch_tokens: 18000  # About the paper's 128 pairs.
  epochs: 20
  patience: 10

ensemble: {members: 8}
decoding: {beam_size: 15, length_limit: 1.5, length_slack: 20}
phrase: {enabled: false}
