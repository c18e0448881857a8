trajectories:
  _target_: phonoprobe.probes.gestures.Trajectories
