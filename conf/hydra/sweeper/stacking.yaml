_target_: hydra_plugins.phonoprobe_sweeper.StackingSweeper
params: null # overrides to sweep over, such as {optimizer.lr: "0.001,0.01"}
