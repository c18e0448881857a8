# Every probe of GestNet, with those that set it beside the Gestural Harmony Model.
defaults:
  - gestures
  - accuracy
  - score_match
  - blocked_trigger
  - state_norms
