# Power and false alarms of dif_scan(). From the package root, with ogive
# installed:
#
#   Rscript tools/studies/dif.R rates [data sets] [first seed] [shift]
#   Rscript tools/studies/dif.R priors [data sets] [first seed]
#   Rscript tools/studies/dif.R bfi
#
# 1,000 persons answer 20 five-point probit items that load 0.7. A normal
# covariate correlates 0.3 with the factor, and shifts four items in the same
# direction, by 0.2 SD of the latent response for each of its own. "rates" fails
# if over 5% of the other items are flagged, or, at that shift, under 80% of
# those four. "priors" fits the scan's model again under other sparse priors,
# and "bfi" scans real answers.

library(ogive)

arguments <- commandArgs(trailingOnly = TRUE)
part <- c(arguments, "rates")[1]
numbers <- as.numeric(arguments[-1])
seeds <- seq(c(numbers[-1], 1)[1], length.out = c(numbers, 20)[1])
shift <- c(numbers[-(1:2)], 0.2)[1]
items <- paste0("x", 1:20)
shifted <- c(1, 7, 12, 18)

quietly <- function(code) {
  suppressWarnings(code, classes = c("ogive_rhat", "ogive_low_ess"))
}

scan_case <- function(seed) {
  set.seed(seed)
  z <- rnorm(1000)
  latent <- 0.7 * (0.3 * z + sqrt(0.91) * rnorm(1000)) +
    matrix(rnorm(20000, sd = sqrt(0.51)), 1000)
  latent[, shifted] <- latent[, shifted] + shift * z
  latent <- sweep(latent, 2, seq(-1, 1, length.out = 20))
  y <- matrix(1 + findInterval(latent, qnorm(1:4 / 5)), 1000)
  data <- data.frame(`colnames<-`(y, items), z)
  fit <- quietly(ocfa(
    paste("f =~", paste(items, collapse = " + ")), data, TRUE,
    n.chains = 1, burnin = 100, sample = 100, seed = seed, device = "cpu",
    cores = 1, refresh = 0
  ))
  quietly(dif_scan(fit, ~z, data, burnin = 200, sample = 600, ndraws = 100))
}

rates <- function() {
  rows <- do.call(rbind, lapply(seeds, function(seed) {
    scan <- as.data.frame(scan_case(seed))
    scan[scan$quantity == "uniform", ]
  }))
  rows$shifted <- rows$item %in% items[shifted] & shift != 0
  # The shift adds to the latent response's variance.
  truth <- rows$shifted * shift / sqrt(1 + shift^2 + 0.42 * shift)
  rows$truth <- truth
  rows$covered <- rows$lower <= truth & truth <= rows$upper
  table <- aggregate(
    cbind(flagged, truth, estimate, covered) ~ shifted, rows, mean
  )
  table$tests <- c(table(rows$shifted))
  print(table, digits = 3, row.names = FALSE)
  quit(status = any(ifelse(
    table$shifted, shift == 0.2 & table$flagged < 0.8, table$flagged > 0.05
  )))
}

priors <- function() {
  own <- "student_t\\(1,0,([^)]*)\\)"
  others <- c(
    cauchy = "student_t(1,0,\\1)", t4 = "student_t(4,0,\\1)",
    normal = "normal(0,\\1)", horseshoe = "horseshoe(0.05,0.5)"
  )
  rows <- do.call(rbind, lapply(seeds, function(seed) {
    scan <- attr(scan_case(seed), "fit")
    do.call(rbind, lapply(names(others), function(prior) {
      fit <- quietly(update(scan, gsub(own, others[prior], scan$model$syntax)))
      effects <- paste0(items, "~z")
      sizes <- coef(fit)[effects] * sqrt(0.51)
      sampling <- fit$timing$phase %in% c("warmup", "sampling")
      ess <- fit$diagnostics$ess_bulk[fit$diagnostics$variable %in% effects]
      data.frame(
        prior,
        shifted = mean(sizes[shifted]), others = mean(sizes[-shifted]),
        seconds = sum(fit$timing$seconds[sampling]), least_ess = min(ess)
      )
    }))
  }))
  print(aggregate(. ~ prior, rows, mean), digits = 3, row.names = FALSE)
}

bfi <- function() {
  data <- psych::bfi
  data$gender <- factor(data$gender, 1:2, c("men", "women"))
  fit <- ocfa(
    "N =~ N1 + N2 + N3 + N4 + N5", data, TRUE,
    seed = 1, device = "cpu", cores = 1, refresh = 0
  )
  time <- system.time(scan <- dif_scan(fit, ~ age + gender, data))
  print(scan)
  diagnostics <- attr(scan, "fit")$diagnostics
  cat(sprintf(
    "%.0f s; largest R-hat %.3f; least bulk ESS %.0f\n", time[["elapsed"]],
    max(diagnostics$rhat), min(diagnostics$ess_bulk)
  ))
}

switch(part,
  rates = rates(),
  priors = priors(),
  bfi = bfi(),
  stop("Give \"rates\", \"priors\" or \"bfi\".")
)
