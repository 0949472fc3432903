# The defaults of `genevote run`. Every file in arm/ is added to these, and so is the file in
# dataset/ that bears the data set's name. `genevote run --help` explains each key.
defaults:
  - _self_
  - compute: local

dataset: colon
arms: [auto, efsm_paper, efsm_tuned, pcc_paper, pcc_tuned, svm_all_genes, portable]
seed: 0
permutations: 0
n_jobs: null

cv:
  folds: 5
  repeats: 3
  inner_folds: 5

search:
  trials: 50
  prune: true
  sampler: TPESampler
  sampler_options: {}
