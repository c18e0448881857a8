codes:
  _target_: phonoprobe.probes.speech.codes.Codes
  samples: 2000
  amplified: 5.0 # the code's 1 in a second set of outputs; null for no such set
  annotator: ${annotator}
  device: auto
