# @package _global_
compute:
  dask: true
  address: null # a scheduler to join; null starts a local cluster of n_jobs workers
