# @package _global_
auto:
  genes_per_class: {value: 16, choices: [4, 16]}
  rungs: {value: all} # all: the first two genes a class count twice; top: they do not
  moderation: {value: 0.25} # the weight of the median gene's variance in each gene's own
  trust: {value: 0.3} # the share of the covariances between genes that is kept
  max_genes: {value: null} # set by the key max_genes

arm:
  auto:
    summary: >-
      shortlists arcsinh-compressed genes by a variance-moderated t statistic, chooses a panel
      among them by forward selection, and fits a shrunken linear discriminant with equal priors
    recipe: genevote.arms.auto.LadderRecipe
    params: auto
    precedence: 3 # the highest among the arms is the challenger
    tuned: true
    calibration: slope_and_offsets
    doubling_cost: 0.0005 # the gain in inner Brier score that twice the genes must bring
  random_genes:
    summary: >-
      is auto on genes drawn at random
    recipe: genevote.arms.auto.RandomGenesRecipe
    params: auto
    tuned: true
    calibration: slope_and_offsets
    doubling_cost: 0.0005
