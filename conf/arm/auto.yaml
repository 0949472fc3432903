# @package _global_
auto:
  genes_per_class: {value: 8, choices: [4, 8, 16, 32, 64, 128, 256, 512]}
  rungs: {value: all, choices: [all, top]}
  max_genes: {value: null} # set by the key max_genes
  moderation: {value: 0.25}
  logistic_c: {value: 1.0}

arm:
  auto:
    summary: >-
      ranks arcsinh-compressed genes by a variance-moderated t statistic, with classes and
      directions in turn, and averages class-balanced ridge logistic regressions on nested panels, or fits one on the whole panel
    recipe: genevote.arms.auto.LadderRecipe
    params: auto
    precedence: 3 # the highest among the arms is the challenger
    tuned: true
    doubling_cost: 0.0015 # the gain in inner Brier score that twice the genes must bring
  random_genes:
    summary: >-
      is auto on genes drawn at random
    recipe: genevote.arms.auto.RandomGenesRecipe
    params: auto
    tuned: true
    doubling_cost: 0.0015
