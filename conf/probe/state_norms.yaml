state_norms:
  _target_: phonoprobe.probes.state_norms.StateNorms
