# The default study: the shipped extract of the eICU demo. Every other key has its default;
# docs/study-file.md lists them.
name: eicu-demo
source: {format: eicu, path: ../data/eicu-demo}
public_data: true  # These patients' records are open, so small counts may be shown.
attributes: [gender, ethnicity, race]
text_model: distilbert/distilbert-base-uncased
text_model_revision: 12040accade4e8a0f71eabdb258fecc2e7e948be
