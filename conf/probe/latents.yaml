latents:
  _target_: phonoprobe.probes.speech.latents.Latents
  samples: 500
  permutations: 1999
  annotator: ${annotator}
  device: auto
