# Makes the reference values of test_models.py, from simulated responses: Rscript logistic.R, in this folder.
suppressMessages({library(lme4); library(glmnet)})
set.seed(2)
d <- expand.grid(listener = 1:40, item = 1:12)
d$z <- round(runif(nrow(d), -6, 6), 2)
d$prefix <- c("V", "VN")[1 + d$listener %% 2]
d$front <- as.integer(d$item <= 6)
u <- matrix(rnorm(80), 40) %*% chol(matrix(c(1, 0.2, 0.2, 0.09), 2))
d$y <- rbinom(nrow(d), 1, plogis(0.5 - 0.4 * d$z + u[d$listener, 1] + u[d$listener, 2] * d$z + 0.7 * rnorm(12)[d$item]))
write.csv(d, "responses.csv", row.names = FALSE, quote = FALSE)

mixed <- c(
  "y ~ z + (1 | listener)", "y ~ z + (1 + z | listener)", "y ~ front * prefix + z + (z | listener) + (1 | item)"
)
fits <- c(
  lapply(mixed, function(formula) glmer(formula, d, binomial, glmerControl(optimizer = "bobyqa", tolPwrss = 1e-12))),
  list(glm("y ~ z * prefix", binomial, d), glm("z ~ y + factor(front)", gaussian, d))
)
rows <- Map(function(formula, fit) {
  table <- coef(summary(fit))
  data.frame(formula, term = rownames(table), estimate = table[, 1], std_error = table[, 2], p_value = table[, 4], aic = AIC(fit))
}, c(mixed, "y ~ z * prefix", "z ~ y + factor(front)"), fits)
write.csv(do.call(rbind, rows), "logistic.csv", row.names = FALSE)

x <- as.matrix(d[c("listener", "item", "z", "front")])
glmnet.control(fdev = 0) # the whole path
paths <- lapply(c("binomial", "gaussian"), function(family) {
  fit <- glmnet(x, d$y, family)
  data.frame(family, lambda = fit$lambda, t(as.matrix(coef(fit))), check.names = FALSE)
})
write.csv(format(do.call(rbind, paths), digits = 6), "lasso.csv", row.names = FALSE, quote = FALSE)
