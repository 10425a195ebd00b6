# Sampling and comparing draws.

transitions <- c("split", "nuts")

# The sampler's run, with every choice that bears on it made explicit.
run_sampler <- function(model, method, replicates = 2L, chains = 2L,
                        sample = 1000L, seed = 1L, thin = 1L, burnin = NULL,
                        prisamp = FALSE, hardware = choose_hardware("cpu"),
                        transition = "auto") {
  settings <- list(
    chains = chains, burnin = burnin, sample = sample, thin = thin,
    adapt_delta = NULL, max_treedepth = 10L, seed = seed, method = method,
    replicates = replicates, prisamp = prisamp, inits = matrix(0, 1, 0),
    transition = transition
  )
  withr::local_options(cli.progress_show_after = Inf)
  sample_posterior(model, settings, hardware)
}

quartile_probs <- c(0.25, 0.5, 0.75)

# The quartiles of an iterations x chains x parameters array and their Monte
# Carlo errors, each with a row for each parameter.
quartiles_of <- function(draws) {
  each <- function(f) t(apply(draws, 3, f, probs = quartile_probs))
  list(value = each(stats::quantile), error = each(posterior::mcse_quantile))
}

# The differences of two sets of quartiles, in joint standard errors.
quartile_z <- function(a, b) {
  names <- rownames(b$value)
  (a$value[names, ] - b$value) / sqrt(a$error[names, ]^2 + b$error^2)
}
