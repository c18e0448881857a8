attention:
  _target_: phonoprobe.probes.gestures.Attention
