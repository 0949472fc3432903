# @package _global_
portable:
  genes_per_class: {value: 16}
  max_genes: {value: null} # set by the key max_genes

arm:
  portable:
    summary: >-
      chooses a short panel by the genes' ranks within each sample, and fits a linear discriminant
      on the ranks within that panel, allowing for what another platform does to them
    recipe: genevote.arms.portable.PortableRecipe
    params: portable
    calibration: slope # offsets would hold in the training laboratory alone
    leads_across_studies: true
    alias: portable
