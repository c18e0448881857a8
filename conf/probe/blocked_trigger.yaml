blocked_trigger:
  _target_: phonoprobe.probes.blocked_trigger.BlockedTrigger
