# @package _global_
compute:
  dask: false
  address: null
