# @package _global_
svm_all_genes:
  svm_c: {value: 1.0}

arm:
  svm_all_genes:
    summary: >-
      is a linear SVM on all standardised genes
    recipe: genevote.arms.svm_all_genes.AllGenesRecipe
    params: svm_all_genes
