# @package _global_
model:
  _target_: phonoprobe.models.gestnet.GestNet
  embedding_size: 32
  hidden_size: 32
  attention_size: 32
  cell: rnn # or gru, lstm
  attention: true

recipe:
  _target_: phonoprobe.training.gestures.WordByWord
  count_wrong_words: false # after every epoch, beside the loss

epochs: 200

# One word's update is too small for a GPU or a second thread.
trainer:
  accelerator: cpu
  workers: null
  threads: 1
  checkpoint_seconds: 10
