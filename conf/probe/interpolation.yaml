interpolation:
  _target_: phonoprobe.probes.speech.interpolation.Interpolation
  sets: 60
  prefix_value: 2.5
  reach: 6 # frontness goes from minus this to this, in steps of 1
  lasso_samples: ${oc.select:probe.latents.samples,500} # outputs from which the variables are found
  stats: ${stats.engine}
  annotator: ${annotator}
  device: auto
