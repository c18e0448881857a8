# @package _global_
# The study of Smith, O'Hara, Rosen and Smolensky (2021).
name: nzebi_20seeds
seeds: 20
epochs: 200
