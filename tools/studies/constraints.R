# What a constraint that does not bind costs, against the same model without it.
#
#   Rscript tools/studies/constraints.R [seeds]
#
# The cost is the CPU time of a default fit on one core, divided by the worst
# parameter's ESS, the lesser of bulk and tail, as a geometric mean over the
# seeds (3). Needs psych and lavaan for their data.
library(ogive)
options(width = 120, cli.progress_show_after = Inf)
seeds <- seq_len(as.integer(c(commandArgs(TRUE), 3)[1]))

persons <- psych::bfi[1:1000, ]
traits <- "
  N =~ N1 + a*N2 + b*N3 + c*N4 + d*N5; C =~ C1 + e*C2 + C3 + C4 + h*C5
  N ~~ v*N + r*C
"
tests <- "f =~ x1 + a*x2 + b*x3; g =~ x4 + c*x5 + d*x6; x1 ~~ v*x1"
ordinal <- function(...) list(traits, persons, TRUE, ...)
continuous <- function(...) list(tests, lavaan::HolzingerSwineford1939, ...)

# The equalities nearly hold at the twin's estimates.
cases <- list(
  "bfi: order" = ordinal(constraints = "a > c; b > d; d > 0; h < 0"),
  "bfi: bounds" = ordinal(constraints = "v > 0.5; r < 0.2; e > 0; e < 5"),
  "bfi: nonlinear inequality" = ordinal(constraints = "a * b > 0"),
  "bfi: linear equality" = ordinal(constraints = "a == b + 0.25"),
  "bfi: nonlinear equality" = ordinal(constraints = "c == 0.75 * b^2"),
  "bfi: effects coding" = ordinal(effect.coding = TRUE),
  "bfi: delta" = ordinal(parameterization = "delta"),
  "tests: order" = continuous(constraints = "c > d; a > 0; b > 0"),
  "tests: variance" = continuous(constraints = "v > 0.01"),
  "tests: effects coding" = continuous(effect.coding = TRUE)
)

cost <- function(arguments) {
  exp(mean(vapply(seeds, function(seed) {
    time <- system.time(fit <- suppressWarnings(suppressMessages(do.call(
      ocfa, c(arguments, seed = seed, device = "cpu", cores = 1)
    ))))
    ess <- min(fit$diagnostics[c("ess_bulk", "ess_tail")])
    log(1000 * sum(time[1:2]) / ess)
  }, 0)))
}

# R loads what a fit needs on first use, which no measurement should pay for.
invisible(lapply(cases[8:10], cost))
twins <- c(bfi = cost(ordinal()), tests = cost(continuous()))
costs <- vapply(cases, cost, 0)
print(digits = 3, data.frame(
  ms_per_draw = costs, ratio = costs / twins[sub(":.*", "", names(cases))]
))
