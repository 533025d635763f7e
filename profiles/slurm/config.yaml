# debias-clr run STUDY --profile slurm
#
# A starting point: a large cohort may need more memory.
# To change it, copy this folder and pass the copy's path.
executor: slurm
jobs: 50
config:
  text_jobs: 4  # The text's shards are dealt among this many jobs.

# These two make it work without slurmdbd. Where accounts are kept, drop them, and add
# slurm_account and slurm_partition to the default resources.
slurm-status-command: squeue
slurm-no-account: true
slurm-init-seconds-before-status-checks: 5
seconds-between-status-checks: 5
latency-wait: 30

default-resources:
  mem_mb: 8000
  runtime: 120  # Minutes. A job that runs out resumes from its last finished fit.

set-resources:
  text_shards: &fitting
    mem_mb: 16000
    runtime: 480
    gpu: 0  # Write 1 where the nodes have GPUs, and make the environment with `make env GPU=1`.
  autoencoders: *fitting
  paper_fits: *fitting
  leakage_fits: *fitting
  10_planted_bias: *fitting
  11_first_hours: *fitting
  17_audit: *fitting
  08_leakage: {mem_mb: 16000}
  09_what_carries_it: {mem_mb: 16000}
  13_fairness: {mem_mb: 16000}

set-threads:
  cohort: 1
  text_shards: 4
  autoencoders: 4
  paper_fits: 4
  leakage_fits: 4
  01_data_prep: 1
  02_embedding: 1
  03_feature_selection: 1
  04_counterfactuals: 1
  05_training: 1
  06_sc_weat: 1
  07_length_of_stay: 1
  08_leakage: 1
  09_what_carries_it: 4
  10_planted_bias: 4
  11_first_hours: 4
  12_verdict: 1
  13_fairness: 4
  14_sepsis_alert: 1
  15_bias_in_the_data: 1
  16_what_models_rely_on: 1
  17_audit: 4
  book: 1
