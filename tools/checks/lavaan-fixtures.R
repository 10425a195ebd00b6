# Saves small fits of lavaan 0.7's, which the tests read whatever lavaan is
# installed. From the package root, in an R that has that version:
#
#   Rscript tools/checks/lavaan-fixtures.R

library(lavaan)
stopifnot(startsWith(utils::packageDescription("lavaan")$Version, "0.7"))
source("tests/testthat/helper-lavaan.R")

set.seed(1)
data <- round(stats::rnorm(80) + matrix(stats::rnorm(400), 80), 2)
data <- as.data.frame(data)
names(data) <- c("a", "b", "c", "d", "u")
data$g <- c("p", "q")
answers <- data
answers[1:4] <- lapply(data[1:4], findInterval, c(-0.5, 0.5))

calls <- list(
  list(
    model = "f =~ a + b + c + d; f ~ u", data = answers,
    ordered = names(data)[1:4], parameterization = "delta", group = "g",
    group_equal = c("loadings", "thresholds")
  ),
  list(
    model = "f =~ a + l*b + c + d; l > 0", data = data, group = "g",
    group_equal = "intercepts", marker_int_zero = TRUE
  ),
  list(
    model = "f =~ a + b + c + d", sample_cov = stats::cov(data[1:4]),
    sample_nobs = 80, effect_coding = "loadings"
  )
)
saved <- lapply(calls, function(arguments) {
  fit <- do.call("cfa", c(arguments, se = "none", test = "none"))
  list(arguments = arguments, fit = fit, description = lavaan_description(fit))
})
saveRDS(saved, "tests/testthat/fixtures/lavaan-0.7.rds", compress = "xz")
