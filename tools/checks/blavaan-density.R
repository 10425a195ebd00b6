# Stores the log density and gradient of blavaan's Stan program for the cases in
# blavaan-cases.R, as tests/testthat/fixtures/blavaan-density/<case>.rds. Needs
# blavaan and posterior, and does not use ogive. From the package root:
#
#   Rscript tools/checks/blavaan-density.R [case ...]
#
# Each file holds a list:
#   model, data, arguments  what was evaluated; `dp` lists overrides only
#   points       unconstrained vectors in Stan's order, one a row
#   log_prob     at each point, with the Jacobians of the transforms
#   gradient     at each point, one a row
#   unconstrained_names  Stan's name for each column of `points`
#   patterns     for each group, a logical matrix of missingness patterns by
#                items in lavaan's order, TRUE where observed
#   case_order   the rows of `data` in the order of their latent responses
#   table        blavaan's parameter table
#   versions     of R and the packages
#
# Sourcing the file only defines its functions. To time Stan on any model and
# data, pass the result of blavaan_stanfit() to seconds_per_gradient().

shared <- new.env()
sys.source("tools/checks/blavaan-cases.R", shared)

set_up_blavaan <- function(model, data, arguments) {
  shared$call_blavaan(model, data, arguments, n.chains = 1, do.fit = FALSE)
}

stanfit_from_setup <- function(setup) {
  program <- utils::getFromNamespace("stanmodels", "blavaan")$stanmarg
  suppressMessages(
    rstan::sampling(program, data = setup@external$mcmcdata, chains = 0)
  )
}

# A stanfit without draws, for rstan::log_prob() and rstan::grad_log_prob(). If
# any variable is continuous, put `meanstructure = TRUE` in `arguments`: without
# it blavaan sets up one model and samples another.
blavaan_stanfit <- function(model, data, arguments = list()) {
  stanfit_from_setup(set_up_blavaan(model, data, arguments))
}

# Small values keep the implied covariance matrix positive definite.
random_point <- function(stanfit) {
  stats::runif(rstan::get_num_upars(stanfit), -0.8, 0.8)
}

# Elapsed time, including rstan's copying of the point and the gradient.
seconds_per_gradient <- function(stanfit, repeats = 200) {
  point <- random_point(stanfit)
  timing <- system.time(
    for (i in seq_len(repeats)) rstan::grad_log_prob(stanfit, point)
  )
  timing[["elapsed"]] / repeats
}

# lavaan's missingness patterns, and the rows of the data that have them.
data_layout <- function(setup) {
  data <- setup@Data
  groups <- seq_len(data@ngroups)
  patterns <- lapply(groups, function(g) {
    observed <- data@Mp[[g]]$pat
    matrix(observed, nrow(observed), dimnames = list(NULL, data@ov.names[[g]]))
  })
  rows <- lapply(groups, function(g) {
    data@case.idx[[g]][unlist(data@Mp[[g]]$case.idx)]
  })
  list(patterns = patterns, case_order = unlist(rows))
}

evaluate_case <- function(case) {
  data <- shared$simulate_case(case)
  setup <- set_up_blavaan(case$model, data, case$arguments)
  stanfit <- stanfit_from_setup(setup)
  instance <- stanfit@.MISC$stan_fit_instance
  set.seed(case$seed)
  points <- t(replicate(3, random_point(stanfit)))
  at_points <- function(f) {
    apply(points, 1, f, object = stanfit, adjust_transform = TRUE)
  }
  c(
    list(
      model = case$model, data = data, arguments = case$arguments,
      points = points,
      log_prob = at_points(rstan::log_prob),
      gradient = t(at_points(rstan::grad_log_prob)),
      unconstrained_names = instance$unconstrained_param_names(FALSE, FALSE),
      table = shared$parameter_table(setup)
    ),
    data_layout(setup)
  )
}

if (sys.nframe() == 0) {
  for (name in shared$requested_cases(shared$density_cases)) {
    fixture <- evaluate_case(shared$density_cases[[name]])
    shared$save_fixture(fixture, "blavaan-density", name)
  }
}
