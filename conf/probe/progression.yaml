progression:
  _target_: phonoprobe.probes.speech.progression.Progression
  samples: 200
  annotator: ${annotator}
  device: auto
