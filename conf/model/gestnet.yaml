# @package _global_
model:
  _target_: phonoprobe.models.gestnet.GestNet
  embedding_size: 32
  hidden_size: 32
  attention_size: 32

recipe:
  _target_: phonoprobe.training.gestures.WordByWord

epochs: 200

# One word's update is too small for a GPU or a second thread.
trainer:
  accelerator: cpu
  workers: null
  threads: 1
  checkpoint_every: 25
