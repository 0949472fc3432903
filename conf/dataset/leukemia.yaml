# @package _global_
# The voting paper's values for leukemia.
efsm:
  pca_components: {value: 22}
  rfe_genes: {value: 5490}
  ridge_alpha: {value: 0.3}
  variance_genes: {value: 2357}
