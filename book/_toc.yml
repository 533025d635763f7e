format: jb-book
root: index  # `abstract` for the shipped study, and `summary` for any other.
parts:
  - caption: Paper
    chapters:
      - file: second  # The other of those two.
      - file: introduction
      - file: methods
      - file: results
      - file: leakage
      - file: discussion
      - file: limitations
  - caption: Fairness
    chapters:
      - file: fairness
      - file: sepsis
      - file: data_bias
      - file: reliance
      - file: guide
  - caption: In use
    chapters:
      - file: audit
      - file: model_card
  - caption: Appendix
    chapters:
      - file: deviations
      - file: tripod
      - file: references
      - file: provenance
  - caption: Notebooks
    chapters:
      - glob: notebooks/*
