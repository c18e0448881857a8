# Makes the reference values of test_gamm.py, from simulated trajectories: Rscript gamm.R, in this folder.
suppressMessages(library(mgcv))
set.seed(3)
d <- expand.grid(value = -6:6, set = 1:60)
d$trigger <- rbinom(nrow(d), 1, plogis(1.4 + 1.5 * rnorm(60)[d$set] - (0.7 + 0.2 * rnorm(60)[d$set]) * d$value))
d$context <- c("back", "front")[1 + d$trigger]
d$harmonic <- rbinom(nrow(d), 1, plogis(1 + rnorm(60)[d$set] + d$trigger * (d$value / 4)^2))
d$time <- round(runif(nrow(d), 0, 300))
d$pitch <- round(200 + 12 * sin(d$time / 40) + 3 * d$trigger * cos(d$time / 60) + 8 * rnorm(60)[d$set] +
  rnorm(60)[d$set] * d$time / 50 + 6 * rnorm(nrow(d)), 1)
write.csv(d, "trajectories.csv", row.names = FALSE, quote = FALSE)

d <- transform(d, set = factor(set), context = factor(context))
grid <- data.frame(value = -6:6, time = 0:12 * 25, context = rep(levels(d$context), each = 13), trigger = rep(0:1, each = 13))
formulas <- c(
  'trigger ~ s(value) + s(value, set, bs="fs", m=1)',
  'harmonic ~ C(context, sum) + s(value, by=context) + s(value, set, bs="fs", m=1)',
  'harmonic ~ context + s(value, k=5) + s(set, bs="re")',
  'pitch ~ s(time) + s(time, by=trigger, k=6) + s(time, set, bs="fs", m=1, k=5)',
  'pitch ~ context + s(time, m=1) + s(set, bs="re") + s(factor(set), time, bs="re")'
)
fits <- lapply(formulas, function(formula) {
  family <- if (startsWith(formula, "pitch")) gaussian else binomial
  if (grepl("sum", formula)) contrasts(d$context) <- contr.sum(2)
  in_r <- as.formula(gsub("factor\\((set)\\)|C\\((context), sum\\)", "\\1\\2", formula))
  suppressWarnings(bam(in_r, family, d, method = "fREML"))
})
curves <- Map(function(formula, fit) {
  random <- grep("set", sapply(fit$smooth, `[[`, "label"), value = TRUE)
  curve <- suppressWarnings(predict(fit, cbind(grid, set = "1"), se.fit = TRUE, exclude = random))
  data.frame(model = match(formula, formulas), grid, estimate = signif(curve$fit, 6), std_error = signif(curve$se.fit, 4))
}, formulas, fits)
write.csv(do.call(rbind, curves), "gamm_curves.csv", row.names = FALSE, quote = FALSE)
terms <- Map(function(formula, fit) {
  s <- summary(fit, re.test = FALSE)
  edf <- sapply(fit$smooth, function(smooth) sum(fit$edf[smooth$first.para:smooth$last.para]))
  labels <- sapply(fit$smooth, `[[`, "label")
  cbind(model = match(formula, formulas), formula, rbind(
    data.frame(term = rownames(s$p.table), estimate = s$p.table[, 1], std_error = s$p.table[, 2], edf = NA, p_value = s$p.table[, 4]),
    data.frame(term = labels, estimate = NA, std_error = NA, edf, p_value = unname(s$s.table[match(labels, rownames(s$s.table)), 4]))
  ))
}, formulas, fits)
write.csv(do.call(rbind, terms), "gamm.csv", row.names = FALSE)
