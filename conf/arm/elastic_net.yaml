# An opt-in baseline, in the form that your own arms have.
summary: is a class-balanced elastic-net logistic regression on all standardised genes
estimator:
  _target_: sklearn.pipeline.make_pipeline
  _args_:
    - _target_: sklearn.preprocessing.StandardScaler
    - _target_: sklearn.linear_model.LogisticRegression
      solver: saga
      l1_ratio: 0.5
      class_weight: balanced
      tol: 0.005
      max_iter: 300
space:
  logisticregression__C: {value: 0.3, choices: [0.03, 0.1, 0.3, 1.0]}
