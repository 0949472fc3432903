# Which choice mattered: each paper's fixed arm, its tuned twin, and one arm for each family.
arms:
  - efsm_paper
  - efsm_tuned
  - efsm_tuned_selectors
  - efsm_tuned_weights
  - efsm_tuned_depth
  - pcc_paper
  - pcc_tuned
  - pcc_tuned_threshold
  - pcc_tuned_tree
