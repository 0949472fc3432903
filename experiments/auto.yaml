# auto beside the field's baseline, on the catalogue's eleven development sets, with three seeds.
arms: [auto, svm_all_genes]
sweep:
  dataset: [colon, leukemia, prostate, lung, chowdary, west, srbct, shipp, gravier, sorlie, tumors11]
  seed: [0, 1, 2]
