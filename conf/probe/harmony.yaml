harmony:
  _target_: phonoprobe.probes.speech.harmony.Harmony
  samples: 500
  annotator: ${annotator}
  device: auto
