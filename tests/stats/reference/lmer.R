# Makes the reference values of test_lmer.py: Rscript lmer.R, in this folder.
suppressMessages(library(lmerTest))
set.seed(1)
d <- expand.grid(speaker = 1:14, item = 1:9, time = 1:3)
d$high <- as.integer(d$item <= 3)
d$place <- c("back", "central", "front")[sample(3, nrow(d), TRUE)]
d$idle <- sample(5, nrow(d), TRUE)
u <- matrix(rnorm(28), 14) %*% chol(matrix(c(1, 0.3, 0.3, 0.4), 2))
d$y <- round(50 + 0.3 * d$high + 0.1 * d$time + u[d$speaker, 1] + u[d$speaker, 2] * d$high +
  0.5 * rnorm(9)[d$item] + rnorm(nrow(d)), 3)
d$flat <- round(d$y - ave(d$y, d$idle) + 50, 3)
d <- d[sample(nrow(d), 300), ]
write.csv(d, "speakers.csv", row.names = FALSE, quote = FALSE)

formulas <- c(
  "y ~ high + time + (1 | speaker)",
  "y ~ high + time + (1 + high | speaker)",
  "y ~ high * place + (high | speaker) + (1 | item)",
  "y ~ log(time) + (1 | speaker) + (0 + high | speaker)",
  "y ~ 0 + place + (1 | speaker:high)",
  "flat ~ time + (1 | idle)",
  "y ~ time + I(time^2) + (1 + high + time || speaker)",
  "y ~ (high + time + place)^2 + (1 | speaker/high) + (1 | item)",
  "y ~ place/time + (1 | speaker)",
  "y ~ place/factor(time) + (1 | speaker)"
)
rows <- lapply(formulas, function(formula) {
  fit <- lmer(as.formula(formula), d)
  table <- coef(summary(fit))
  data.frame(
    formula, term = rownames(table), estimate = table[, 1], std_error = table[, 2], df = table[, 3],
    p_value = table[, 5], reml = REMLcrit(fit), sigma = sigma(fit), singular = isSingular(fit)
  )
})
write.csv(do.call(rbind, rows), "lmer.csv", row.names = FALSE)
