engine: pymer4 # mixed models in R's lme4
