accuracy:
  _target_: phonoprobe.probes.word_accuracy.WordAccuracy
