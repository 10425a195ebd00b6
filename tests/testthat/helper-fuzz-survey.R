# More cases for helper-fuzz.R: clusters, strata, weights and survey objects.

fuzz_survey <- function() {
  arguments <- fuzz_pick(
    fuzz_sound(), fuzz_sound(), fuzz_model()$arguments,
    fuzz_constraint()$arguments, fuzz_exploratory()$arguments
  )
  data <- arguments[["data"]]
  if (!is.data.frame(data) || !is.null(arguments[["nfactors"]])) {
    return(fuzz_survey())
  }
  n <- nrow(data)
  data$school <- rep_len(seq_len(fuzz_pick(2, 6, 24, 24, n)), n)
  data$layer <- data$school %% fuzz_pick(1, 2, 3)
  data$wt <- exp(stats::rnorm(n, sd = fuzz_pick(0, 0.5, 0.5, 4))) *
    (stats::runif(n) > fuzz_pick(0, 0, 0.3)) * fuzz_pick(1, 1e-200, 1e200)
  columns <- list(cluster = "school", strata = "layer", sampling.weights = "wt")
  if (stats::runif(1) < 0.3 && rlang::is_installed("survey")) {
    arguments$data <- NULL
    arguments$design <- fuzz_survey_object(data)
    return(list(arguments = arguments))
  }
  columns <- fuzz_some(columns, fuzz_pick(1, 2, 3, 3))
  if (stats::runif(1) < 0.4) {
    name <- fuzz_one(unlist(columns))
    data[[name]] <- fuzz_column(data[[name]])
  }
  arguments$data <- data
  list(arguments = c(
    arguments, columns,
    sampling.weights.normalization = fuzz_pick("total", "group")
  ))
}

fuzz_survey_object <- function(data) {
  design <- survey::svydesign(
    ~school,
    strata = ~layer, weights = ~wt, data = data
  )
  tryCatch(error = function(e) design, suppressWarnings(fuzz_pick(
    design, design[data$school > 1, ], survey::as.svrepdesign(design),
    survey::as.svrepdesign(design, "bootstrap", replicates = 12),
    survey::calibrate(design, ~1, 100)[seq_len(nrow(data)) > 4, ]
  )))
}
