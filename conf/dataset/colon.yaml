# @package _global_
# The voting paper's values for colon, where arm/efsm.yaml does not already give them.
efsm:
  pca_components: {value: 24}
