layers:
  _target_: phonoprobe.probes.speech.layers.Layers
  variable: null # such as z16; null is the one that most changes the output's amplitude
  start: -5.0
  stop: 5.0
  points: 9
  sets: 20 # latent vectors for the correlations; the figure shows the first
