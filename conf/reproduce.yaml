# What `genevote reproduce` repeats. The methods' own values are in arm/ and dataset/.
efsm:
  test_share: 0.3
  splits: # for each data set: the vote's, then fewer for a rival whose fit is slow
    colon: {vote: 100, adaboost: 30, gradient_boosting: 30, random_forest: 100}
    leukemia: {vote: 50, adaboost: 10, gradient_boosting: 10, random_forest: 50}
    tumors11: {vote: 12, adaboost: 3, gradient_boosting: 1, random_forest: 12}
pcc:
  datasets: [prostate, lung, chowdary, colon, chin, west, leukemia]
  thresholds: [0.4, 0.5, 0.6]
  folds: 10
  repeats: 5
