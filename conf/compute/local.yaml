# @package _global_
n_jobs: null # every core, or fewer where memory would not last
