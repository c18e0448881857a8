forcing:
  _target_: phonoprobe.probes.speech.forcing.Forcing
  samples: 100 # for each sign of the variable, and of the control
  value: 4.5
  lasso_samples: ${oc.select:probe.latents.samples,500} # outputs from which the variables are found
  annotator: ${annotator}
  device: auto
