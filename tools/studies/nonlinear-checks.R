# Scores and checks of true models with logistic items, or with moderation. From
# the package root, with ogive installed:
#
#   Rscript tools/studies/nonlinear-checks.R [DATA_SETS]
library(ogive)
options(cli.progress_show_after = Inf)

items <- paste0("x", 1:8)
measured <- paste("f =~", paste(items, collapse = " + "))
# `truth` is the factor itself, and is left out of the fit.
population <- c(
  paste("f =~", paste0("1.5*", items, collapse = " + ")),
  "f =~ truth; truth ~~ 0*truth; x5 + x6 + x7 + x8 | -1*t1 + 1*t2"
)
types <- stats::setNames(rep(c("2PL", "graded", "gpcm"), c(4, 2, 2)), items)
designs <- list(
  logistic = list(),
  moderated = list(
    true = "f ~ 0.4*age; f ~sd~ 0.2*age; x5 ~ 0.4*age + 0.3*f:age",
    fitted = "f ~ age; f ~sd~ age; x5 ~ age + f:age"
  )
)

once <- function(seed, design) {
  data <- simulate_sem(c(population, design$true), 400, seed, itemtype = types)
  set.seed(1000 + seed)
  data[items][matrix(runif(400 * 8) < 0.1, 400)] <- NA
  fit <- suppressWarnings(ocfa(
    c(measured, design$fitted), data,
    itemtype = types, std.lv = TRUE, n.chains = 1, sample = 200,
    seed = 2000 + seed, device = "cpu", cores = 1
  ))
  ask <- function(f, ...) f(fit, ..., device = "cpu", cores = 1)
  scores <- ask(predict, type = "intervals")[, "f", ]
  by_item <- ask(item_fit, ndraws = 40)
  c(
    covered = mean(
      data$truth >= scores[, "lower"] & data$truth <= scores[, "upper"]
    ),
    reliability = ask(predict, type = "reliability", ndraws = 20)$estimate,
    true_reliability = stats::cor(scores[, "estimate"], data$truth)^2,
    items = mean(by_item$p_value[by_item$statistic == "rest_score"] < 0.05),
    persons = mean(ask(person_fit, ndraws = 40)$p_value < 0.05),
    tables = ask(predictive_p_values, ndraws = 40)$overall$p_value < 0.05
  )
}

count <- as.integer(c(commandArgs(TRUE), 20)[1])
for (name in names(designs)) {
  found <- sapply(seq_len(count), once, designs[[name]])
  cat(name, "\n")
  print(round(rbind(
    mean = rowMeans(found), se = apply(found, 1, stats::sd) / sqrt(count)
  ), 3))
}
