# A first look: one repeat and short searches.
cv:
  repeats: 1
search:
  trials: 15
