# @package _global_
portable:
  genes_per_class: {value: 16}
  max_genes: {value: null} # set by the key max_genes

arm:
  portable:
    summary: >-
      ranks a short panel's genes within each sample, and fits a linear discriminant on those ranks that allows for what another platform does to them
    recipe: genevote.arms.portable.PortableRecipe
    params: portable
    leads_across_studies: true
    alias: portable
