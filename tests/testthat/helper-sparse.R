# Models whose pass skips missing answers.

# Answers to `items` items of two factors, with these numbers of categories in
# turn (0 is continuous), from two groups. Under "booklets" a person answers one
# of six runs of items; under "adaptive", any few, and the first only one.
sparse_data <- function(n, design, items = 36, categories = c(2, 5, 0, 3)) {
  categories <- rep_len(categories, items)
  data <- one_factor_data(n, pmax(categories, 9 * (categories == 0)))
  data[categories == 0] <- lapply(data[categories == 0], as.numeric)
  withr::local_seed(2)
  asked <- vapply(seq_len(n), function(i) {
    if (design == "booklets") {
      return((seq_len(items) - i %% 6 * items / 6) %% items < items / 6 + 2)
    }
    seq_len(items) %in% sample(items, if (i == 1) 1 else items / 6 + i %% 3)
  }, logical(items))
  data[!t(asked)] <- NA
  cbind(data, u = stats::rnorm(n), group = rep_len(c(1, 2, 2, 1, 2), n))
}

# Besides, a cross-loading, a covariate and a block of residuals.
sparse_model <- function(n, design) {
  data <- sparse_data(n, design)
  syntax <- c(
    paste0(rep(c("f", "g"), each = 18), " =~ x", 1:36),
    "g =~ x2; g ~ u; x4 ~ u; x5 ~~ start(0.3)*x6"
  )
  suppressWarnings(ogive_model(
    syntax, data, names(Filter(is.ordered, data)),
    group = "group", allow_constant = TRUE,
    group.equal = c("thresholds", "loadings", "intercepts", "residuals")
  ))
}
