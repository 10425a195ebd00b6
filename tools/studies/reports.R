# Times the reports at their defaults.
#
#   Rscript tools/studies/reports.R [bfi] [error] [items] [--device=cpu]
#     [--cores=2] [--fit=FILE] [--only=PATTERN]
#
# bfi: five factors on psych's data, beside the time of the fit. `--fit` keeps
# the fit in a file, and `--only` picks reports by name.
# error: log_lik() on that fit against 2,048 samples a person, at 24 draws.
# items: 300 five-point items, with 4,000 draws scattered around the starting
# values in place of a fit's.
library(ogive)
options(cli.progress_show_after = Inf, width = 100)
words <- commandArgs(trailingOnly = TRUE)
option <- function(name, default) {
  prefix <- paste0("^--", name, "=")
  c(sub(prefix, "", grep(prefix, words, value = TRUE)), default)[1]
}
device <- option("device", "cpu")
cores <- as.integer(option("cores", "2"))
options(parallelly.availableCores.custom = function() cores)
options(parallelly.availableCores.methods = "custom")

seconds <- function(code) {
  times <- system.time(suppressWarnings(suppressMessages(code)))
  c(wall_s = times[["elapsed"]], cpu_s = sum(times[1:2]))
}

bfi_fit <- function() {
  traits <- c("A", "C", "E", "N", "O")
  syntax <- paste0(rep(traits, each = 5), " =~ ", rep(traits, each = 5), 1:5)
  data <- new.env()
  utils::data("bfi", package = "psych", envir = data)
  times <- seconds(
    fit <- ocfa(syntax, data$bfi[1:25], TRUE, seed = 1, device = device)
  )
  list(fit = fit, times = times)
}

# The first seven have a target together.
bfi_reports <- function(fit) {
  scores <- function(type) predict(fit, type = type, device = device)
  list(
    loo = \() loo::loo(fit, device = device),
    predict = \() scores("scores"),
    predictive_p_values = \() predictive_p_values(fit, device = device),
    fit_indices = \() fit_indices(fit),
    omega_reliability = \() omega_reliability(fit),
    residuals = \() residuals(fit),
    standardized = \() standardized(fit),
    waic = \() loo::waic(fit, device = device),
    log_lik = \() log_lik(fit, device = device),
    intervals = \() scores("intervals"),
    plausible = \() scores("plausible"),
    probabilities = \() scores("probabilities"),
    imputed = \() scores("imputed"),
    bivariate = \() residuals(fit, "bivariate"),
    omitted = \() residuals(fit, "omitted"),
    posterior_predict = \() posterior_predict(fit),
    summary = \() utils::capture.output(print(summary(fit))),
    irt = \() standardized(fit, "irt"),
    model_matrices = \() model_matrices(fit),
    fitted = \() fitted(fit),
    tidy = \() tidy(fit),
    glance = \() glance(fit),
    diagnostics = \() {
      asNamespace("ogive")$convergence_table(fit$draws, integer(), cores)
    }
  )
}

fit_file <- option("fit", tempfile())
kept_fit <- function() {
  if (!file.exists(fit_file)) saveRDS(bfi_fit(), fit_file)
  readRDS(fit_file)
}

time_bfi <- function() {
  kept <- kept_fit()
  reports <- bfi_reports(kept$fit)
  seven <- names(reports)[1:7]
  reports <- reports[grep(option("only", ""), names(reports))]
  times <- t(vapply(reports, function(report) seconds(report()), numeric(2)))
  together <- if (all(seven %in% names(reports))) colSums(times[seven, ])
  print(round(rbind(fit = kept$times, times, "first seven" = together), 2))
}

measure_error <- function() {
  fit <- kept_fit()$fit
  found <- log_lik(fit, device = device)
  exact <- log_lik(fit, ndraws = 24, samples = 2048, device = device)
  at <- round(seq(1, nrow(found), length.out = 24))
  errors <- found[at, ] - exact
  spread <- function(x) sum(apply(x, 2, stats::var))
  print(signif(digits = 2, c(
    reported = attr(found, "integration"), mean = mean(rowSums(errors)),
    sd = stats::sd(rowSums(errors)), largest = max(abs(errors)),
    in_p_waic = spread(found[at, ]) - spread(exact),
    reference = attr(exact, "integration")["se"]
  )))
}

time_items <- function() {
  items <- paste0("x", 1:300)
  specific <- paste0("f", 1:10, " =~ ", items)
  models <- list(
    "one factor" = paste("g =~", items), "ten factors" = specific,
    bifactor = c(paste("g =~", items), specific)
  )
  rows <- lapply(names(models), function(name) {
    syntax <- models[[name]]
    data <- ordinalize(simulate_sem(syntax, 500, seed = 1), 5, seed = 1)
    model <- ogive_model(syntax, data, TRUE, orthogonal = name == "bifactor")
    free <- model$table[model$table$parameter > 0, ]
    set.seed(1)
    noise <- stats::rnorm(4000 * nrow(free), 1, 0.02)
    draws <- array(
      rep(free$value, each = 4000) * noise, c(1000, 4, nrow(free)),
      list(iteration = NULL, chain = NULL, variable = free$name)
    )
    fit <- structure(list(model = model, draws = draws), class = "ogive_fit")
    cpu <- function(code) seconds(code)[["cpu_s"]]
    # Omega pairs a bifactor model's items one by one.
    omega_draws <- if (name == "bifactor") 400 else 4000
    data.frame(
      model = name, parameters = nrow(free),
      diagnostics = cpu(asNamespace("ogive")$convergence_table(draws, NULL)),
      standardized = cpu(standardized(fit)),
      omega_draws,
      omega_reliability = cpu(omega_reliability(fit, ndraws = omega_draws))
    )
  })
  print(do.call(rbind, rows))
}

sections <- list(bfi = time_bfi, error = measure_error, items = time_items)
chosen <- intersect(names(sections), words)
for (section in if (length(chosen)) sections[chosen] else sections) section()
