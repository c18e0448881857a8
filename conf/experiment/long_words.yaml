# @package _global_
# Does attention match the gestural score in words of three and four syllables?
defaults:
  - override /probe: gestural_harmony
  - _self_

name: long_words
seeds: 20
epochs: 1000 # the paper's 200 leave most of these words unlearned
data:
  language: long_words
