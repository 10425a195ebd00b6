# Stores blavaan's posterior quartiles for the cases in blavaan-cases.R, as
# tests/testthat/fixtures/blavaan/<case>.rds. Needs blavaan and posterior, and
# does not use ogive. From the package root:
#
#   Rscript tools/checks/blavaan-fixtures.R [case ...]
#
# Each file holds a list:
#   model, data, arguments  what was fitted; `dp` lists overrides only
#   summary      a row for each free or defined parameter, tied copies included,
#                with quartiles, their Monte Carlo errors, bulk ESS and R-hat;
#                defined parameters are in group 0
#   table        blavaan's parameter table
#   draws, divergences  counts after warm-up, over all chains
#   cpu_seconds  for all chains, warm-up included
#   versions     of R and the packages

shared <- new.env()
sys.source("tools/checks/blavaan-cases.R", shared)

# Chains are added one at a time until the targets are met.
warmup <- 400
draws_per_chain <- 1500
min_chains <- 3
max_chains <- 12
target_ess <- 600
target_rhat <- 1.01

# The Stan program's name for each of lavaan's model matrices.
stan_matrices <- c(
  lambda = "Lambda_y", beta = "B", theta = "Thet", psi = "Psi",
  nu = "Nu", alpha = "Alpha", tau = "Tau"
)

# blavaan starts the latent responses of the outer categories near -15 and 15,
# and the first steps from there can reflect a factor. Start them beside their
# thresholds instead.
initial_values <- function(case, data) {
  setup <- shared$call_blavaan(
    case$model, data, case$arguments,
    n.chains = 1, do.fit = FALSE
  )
  values <- setup@external$inits
  stan <- setup@external$mcmcdata
  if (stan$Noent > 0) {
    values[[1]]$z_aug <- unlist(lapply(seq_len(stan$Np), function(pattern) {
      rows <- stan$startrow[pattern]:stan$endrow[pattern]
      items <- stan$OrdObsvar[pattern, seq_len(stan$Nordobs[pattern])]
      category <- t(stan$YXo[rows, items, drop = FALSE])
      highest <- category == as.vector(stan$nlevs)[items]
      ifelse(category == 1, 0.98, ifelse(highest, 0.02, 0.5))
    }))
  }
  values
}

# One chain's draws, a column for each free and then each defined parameter.
# They are read from the model matrices that entered the likelihood, and must
# equal the draws that blavaan reports. That fails if a column is matched to the
# wrong parameter, or if blavaan changed a sign after sampling.
parameter_draws <- function(fit) {
  table <- fit@ParTable
  free <- which(table$free > 0)
  columns <- sprintf(
    "%s[%d,%d,%d]", stan_matrices[table$mat[free]],
    table$group[free], table$row[free], table$col[free]
  )
  draws <- as.matrix(fit@external$mcmcout)[, columns]
  if (any(table$op == ":=")) {
    draws <- cbind(draws, do.call(rbind, lapply(
      seq_len(nrow(draws)), function(i) fit@Model@def.function(draws[i, ])
    )))
  }
  reported <- as.matrix(blavaan::blavInspect(fit, "mcmc")[[1]])
  stopifnot(
    identical(dim(draws), dim(reported)),
    max(abs(draws - reported)) < 1e-9
  )
  unname(draws)
}

summarise_parameter <- function(draws) {
  probs <- c(q25 = 0.25, q50 = 0.5, q75 = 0.75)
  quartiles <- stats::quantile(draws, probs)
  errors <- posterior::mcse_quantile(draws, probs)
  c(
    stats::setNames(quartiles, names(probs)),
    stats::setNames(errors, paste0("mcse_", names(probs))),
    ess_bulk = posterior::ess_bulk(draws),
    rhat = posterior::rhat(draws)
  )
}

summarise_chains <- function(chains, table) {
  rows <- c(which(table$free > 0), which(table$op == ":="))
  statistics <- apply(simplify2array(chains), 2, summarise_parameter)
  data.frame(
    table[rows, c("lhs", "op", "rhs", "group")], t(statistics),
    row.names = NULL
  )
}

cpu_time <- function() sum(proc.time()[c("user.self", "sys.self")])

sample_case <- function(case, name) {
  data <- shared$simulate_case(case)
  inits <- initial_values(case, data)
  chains <- list()
  divergences <- 0
  start <- cpu_time()
  for (chain in seq_len(max_chains)) {
    fit <- shared$call_blavaan(
      case$model, data, case$arguments,
      n.chains = 1, burnin = warmup, sample = draws_per_chain, inits = inits,
      seed = 100 * case$seed + chain, bcontrol = list(refresh = 0),
      mcmcextra = list(monitor = unname(stan_matrices))
    )
    chains[[chain]] <- parameter_draws(fit)
    divergences <- divergences + rstan::get_num_divergent(fit@external$mcmcout)
    table <- shared$parameter_table(fit)
    summary <- summarise_chains(chains, table)
    ess <- min(summary$ess_bulk)
    rhat <- max(summary$rhat)
    message(sprintf(
      "%s, chain %d: ESS %.0f, R-hat %.3f, %d divergences, %.0f CPU seconds",
      name, chain, ess, rhat, divergences, cpu_time() - start
    ))
    if (chain >= min_chains && ess >= target_ess && rhat <= target_rhat) {
      return(list(
        model = case$model, data = data, arguments = case$arguments,
        summary = summary, table = table, draws = chain * draws_per_chain,
        divergences = divergences, cpu_seconds = cpu_time() - start
      ))
    }
  }
  stop(name, " missed its targets after ", max_chains, " chains.")
}

if (sys.nframe() == 0) {
  for (name in shared$requested_cases(shared$posterior_cases)) {
    fixture <- sample_case(shared$posterior_cases[[name]], name)
    shared$save_fixture(fixture, "blavaan", name)
  }
}
