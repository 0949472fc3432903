# @package _global_
# The voting paper. `value` is the paper's; the rest is what efsm_tuned searches.
# A number of genes is a whole number, or with a decimal point a share of all genes.
# These are colon's values as proportions: dataset/ holds the paper's own for its three data sets.
efsm:
  pca_components: {value: 0.95, low: 1, high: 50, log: true, whole: true}
  rfe_genes: {value: 0.5, low: 3, high: 1.0, log: true, genes: true}
  rfe_step: {value: 0.1, choices: [0.25]}
  redundancy_threshold: {value: 0.9, low: 0.5, high: 1.0}
  ridge_rule: {value: positive, choices: [magnitude]}
  ridge_alpha: {value: 0.4, low: 0.1, high: 1000.0, log: true}
  ridge_genes: {value: 0.5, low: 3, high: 1.0, log: true, genes: true} # for `magnitude` only
  variance_genes: {value: 0.49, low: 3, high: 1.0, log: true, genes: true}
  min_votes: {value: 3, low: 2, high: 4, whole: true}
  voting: {value: hard, choices: [hard, soft]}
  # The paper hands these three out by the members' accuracy.
  weight_svm: {value: 1.0, low: 0.05, high: 3.0}
  weight_knn: {value: 2.0, low: 0.05, high: 3.0}
  weight_tree: {value: 3.0, low: 0.05, high: 3.0}
  svm_c: {value: 1.0, low: 0.3, high: 100.0, log: true}
  svm_gamma_factor: {value: 1.0, low: 0.05, high: 2.0, log: true}
  n_neighbors: {value: 3, low: 1, high: 9, whole: true}
  max_depth: {value: 2, low: 1, high: 10, log: true, whole: true}
  tree_genes: {value: null, choices: [100]} # null: the whole panel
  class_weight: {value: null, choices: [null, balanced]}

arm:
  efsm_paper:
    summary: >-
      keeps the min-max scaled genes that enough of five selectors (PCA, SVM-RFE, redundancy,
      ridge, variance) vote for, and classifies by a weighted vote of an SVM, nearest neighbours
      and a tree
    recipe: genevote.arms.efsm.VotingRecipe
    params: efsm
    sorted_classes: true
  efsm_tuned:
    summary: >-
      searches the thresholds, votes, weights and members' settings of the voting paper's ensemble
      of five selectors and three classifiers
    recipe: genevote.arms.efsm.VotingRecipe
    params: efsm
    precedence: 2 # the highest among the arms is the challenger
    tuned: true
    twin: efsm_paper
    doubling_cost: 0.0025 # the gain in inner Brier score that twice the genes must bring
  # Opt-in: each searches one family of choices, and keeps the paper's values for the rest.
  efsm_tuned_selectors:
    summary: >-
      searches only the voting paper's selectors: their thresholds, and the votes that a gene needs
    recipe: genevote.arms.efsm.VotingRecipe
    params: efsm
    tuned: true
    searched: [pca_components, rfe_genes, redundancy_threshold, ridge_rule, ridge_alpha, ridge_genes, variance_genes, min_votes]
    twin: efsm_paper
    sorted_classes: true
    doubling_cost: 0.0025
  efsm_tuned_weights:
    summary: >-
      searches only the weights of the voting paper's three classifiers
    recipe: genevote.arms.efsm.VotingRecipe
    params: efsm
    tuned: true
    searched: [weight_svm, weight_knn, weight_tree]
    twin: efsm_paper
    sorted_classes: true
  efsm_tuned_depth:
    summary: >-
      searches only the depth of the voting paper's tree
    recipe: genevote.arms.efsm.VotingRecipe
    params: efsm
    tuned: true
    searched: [max_depth]
    twin: efsm_paper
    sorted_classes: true
