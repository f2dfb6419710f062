# English to Russian, laid over wmt16-char.yaml.
# WMT16 also had Wiki Headlines, and the Yandex corpus, which needs registration.

results: results/wmt16-char/ru
languages: {source: en, target: ru}

general:
  train:
    - source:
        <<: &common_crawl
          url: https://www.statmt.org/wmt13/training-parallel-commoncrawl.tgz
          sha256: c7a74e2ea01ac6c920123108627e35278d4ccb5701e15428ffa34de86fa3a9e5
        member: commoncrawl.ru-en.en
      target: {<<: *common_crawl, member: commoncrawl.ru-en.ru}
    - source:
        <<: &commentary
          url: https://data.statmt.org/wmt16/translation-task/training-parallel-nc-v11.tgz
          sha256: cfe8ab047e05043476e498ee765c98e939c7b7d6d294e856344c84476b619d6a
        member: training-parallel-nc-v11/news-commentary-v11.ru-en.en
      target: {<<: *commentary, member: training-parallel-nc-v11/news-commentary-v11.ru-en.ru}
