root: README
subtrees:
  - caption: Notebooks
    entries:
      - { file: notebooks/00_overview, title: 00 Overview }
      - { file: notebooks/01_corpus_exploration, title: 01 Corpora }
      - { file: notebooks/02_preprocessing, title: 02 Preprocessing }
      - { file: notebooks/03_metrics_and_baselines, title: 03 Metrics and baselines }
      - { file: notebooks/04_run1_single_task, title: 04 One task }
      - { file: notebooks/05_run2_toxicity_tasks, title: 05 Many tasks }
      - { file: notebooks/06_run3_polarity, title: 06 Polarity }
      - { file: notebooks/07_run4_emotion, title: 07 Emotion }
      - { file: notebooks/08_run5_all_tasks, title: 08 All tasks }
      - { file: notebooks/09_results, title: 09 Results }
      - { file: notebooks/10_feature_ablation, title: 10 Feature ablation }
      - { file: notebooks/11_beyond_the_paper, title: 11 Beyond the paper }
      - { file: notebooks/12_error_analysis, title: 12 Error analysis }
      - { file: notebooks/13_your_own_comments, title: 13 Your own comments }
  - caption: Manual
    entries:
      - file: docs/method
      - file: docs/data
      - file: docs/cleaning
      - file: docs/metrics
      - file: docs/settings
      - file: docs/results
      - file: docs/long-runs
      - file: docs/models
      - file: docs/files
      - file: docs/own-corpora
      - file: docs/performance
      - { file: data/README, title: The data folder }
      - file: CHANGELOG
