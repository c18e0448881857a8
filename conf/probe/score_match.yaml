score_match:
  _target_: phonoprobe.probes.score_match.ScoreMatch
