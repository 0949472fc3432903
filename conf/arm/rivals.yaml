# @package _global_
# Opt-in: the voting paper's three rivals at its settings, on the genes of efsm_paper.
adaboost:
  estimator: {value: AdaBoostClassifier}
  rival_n_estimators: {value: 50}
  rival_random_state: {value: 0}
gradient_boosting:
  estimator: {value: GradientBoostingClassifier}
  rival_n_estimators: {value: 100}
  rival_max_depth: {value: 2}
  rival_random_state: {value: 1}
random_forest:
  estimator: {value: RandomForestClassifier}
  rival_n_estimators: {value: 100}
  rival_max_depth: {value: 2}
  rival_random_state: {value: 0}

arm:
  adaboost:
    summary: >-
      is AdaBoost on the genes of the voting paper's ensemble
    recipe: genevote.arms.rivals.RivalRecipe
    params: adaboost
    inherits: efsm
    sorted_classes: true
  gradient_boosting:
    summary: >-
      is gradient boosting on the genes of the voting paper's ensemble
    recipe: genevote.arms.rivals.RivalRecipe
    params: gradient_boosting
    inherits: efsm
    sorted_classes: true
  random_forest:
    summary: >-
      is a random forest on the genes of the voting paper's ensemble
    recipe: genevote.arms.rivals.RivalRecipe
    params: random_forest
    inherits: efsm
    sorted_classes: true
