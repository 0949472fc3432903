# @package _global_
# The correlation paper. `value` is the paper's; the rest is what pcc_tuned searches.
pcc:
  threshold: {value: 0.5, low: 0.2, high: 0.9}
  max_depth: {value: null, low: 1, high: 30, log: true, whole: true} # null: from the grid search below
  grid_min_depth: {value: 3}
  grid_max_depth: {value: 30}
  grid_folds: {value: 10}
  min_samples_leaf: {value: 1, low: 1, high: 10, log: true, whole: true}
  criterion: {value: gini, choices: [gini, entropy]}
  class_weight: {value: null, choices: [null, balanced]}

arm:
  pcc_paper:
    summary: >-
      keeps the genes that correlate with the label, and fits a tree whose depth comes from a grid
      search
    recipe: genevote.arms.pcc.CorrelationRecipe
    params: pcc
    sorted_classes: true
  pcc_tuned:
    summary: >-
      searches the threshold of a filter on correlation with the label, and the settings of a tree
    recipe: genevote.arms.pcc.CorrelationRecipe
    params: pcc
    precedence: 1 # the highest among the arms is the challenger
    tuned: true
    twin: pcc_paper
  # Opt-in: each searches one family of choices, and keeps the paper's values for the rest.
  pcc_tuned_threshold:
    summary: >-
      searches only the threshold of the correlation paper's filter
    recipe: genevote.arms.pcc.CorrelationRecipe
    params: pcc
    tuned: true
    searched: [threshold]
    twin: pcc_paper
    sorted_classes: true
  pcc_tuned_tree:
    summary: >-
      searches only the settings of the correlation paper's tree
    recipe: genevote.arms.pcc.CorrelationRecipe
    params: pcc
    tuned: true
    searched: [max_depth, min_samples_leaf, criterion, class_weight]
    twin: pcc_paper
    sorted_classes: true
