# @package _global_
# Is a two-step raising harder to learn than Nzebi's chain shift? Each seed learns both.
defaults:
  - override /probe: gestural_harmony
  - _self_

name: saltation
seeds: 50
epochs: 200
recipe:
  count_wrong_words: true
hydra:
  sweeper:
    params:
      data.language: nzebi,saltation
