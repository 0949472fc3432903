# The papers' fixed choices against tuned ones, on every data set of the two papers.
arms: [efsm_paper, efsm_tuned, pcc_paper, pcc_tuned]
skip_missing: true
sweep:
  dataset: [colon, leukemia, prostate, lung, chowdary, west, chin, tumors11]
