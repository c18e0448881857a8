people:
  _target_: phonoprobe.probes.speech.people.People
  responses: null # a table of subject, item, frontness, prefix and harmonic
  stats: ${stats.engine}
