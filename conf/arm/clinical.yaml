# @package _global_
# The key covariates= adds both of these to a run.
clinical: {}

arm:
  clinical:
    summary: >-
      is a class-balanced ridge logistic regression on the covariates alone
    recipe: genevote.arms.clinical.NoGenesRecipe
    params: clinical
    precedence: -1
    with_covariates: true
    calibration: slope_and_offsets
  auto_clinical:
    summary: >-
      is that regression on the covariates and the score of auto, for which it is fitted on
      inner out-of-fold scores
    recipe: genevote.arms.auto.LadderRecipe
    params: auto
    tuned: true
    with_covariates: true
    calibration: slope_and_offsets
    baseline: clinical
    alias: auto_clinical
    doubling_cost: 0.0005
    with_studies: # they share no scale, which the score of auto needs
      summary: >-
        is that regression on the covariates and the score of portable, for which it is fitted on
        inner out-of-fold scores
      recipe: genevote.arms.portable.PortableRecipe
      params: portable
      tuned: false
