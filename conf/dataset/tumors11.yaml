# @package _global_
# The voting paper's values for the 11-tumor data.
efsm:
  pca_components: {value: 25}
  rfe_genes: {value: 5500}
  redundancy_threshold: {value: 0.6}
  ridge_alpha: {value: 0.3}
  variance_genes: {value: 5585}
  min_votes: {value: 2}
