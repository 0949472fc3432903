# An opt-in baseline, in the form that your own arms have. random_forest is the voting paper's.
summary: is a class-balanced random forest of 200 fully grown trees on all genes
estimator:
  _target_: sklearn.ensemble.RandomForestClassifier
  n_estimators: 200
  class_weight: balanced
space:
  max_features: {value: sqrt, choices: [sqrt, 0.1]}
