innovation:
  _target_: phonoprobe.probes.speech.innovation.Innovation
  samples: 200
  annotator: ${annotator}
  device: auto
