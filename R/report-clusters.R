# What a two-level model's reports have in common: the passes that integrate or
# draw each cluster's variables of level 2.

#' Put after some persons the fitted members of their clusters
#'
#' A member who is just like one of them is taken to be that one, so that the
#' fitted rows can be given again without counting twice.
#'
#' @param persons A model from `with_newdata()`, or the fitted `model` itself.
#' @noRd
with_classmates <- function(model, persons) {
  if (identical(persons, model)) {
    return(model)
  }
  mates <- take_persons(model, which(model$cluster %in% persons$cluster))
  both <- persons[c("variables", "groups", "clusters")]
  both$responses <- rbind(persons$responses, mates$responses)
  both$group <- c(persons$group, mates$group)
  both$cluster <- c(persons$cluster, mates$cluster)
  both <- spread_cluster_responses(both)
  pattern <- response_patterns(list(
    responses = both$responses, group = both$cluster
  ))$of
  is_new <- seq_along(pattern) <= length(persons$group)
  copy <- stats::ave(pattern, pattern, is_new, FUN = seq_along)
  take_persons(both, !duplicated(paste(pattern, copy)))
}

# The first row of each of some persons' clusters that has any.
cluster_leaders <- function(persons) {
  which(!duplicated(persons$cluster) & !is.na(persons$cluster))
}

# Names for those rows' clusters: their ids, after any group's label.
cluster_names <- function(persons, rows) {
  own <- persons$clusters[persons$cluster[rows], ]
  several <- length(persons$groups) > 1
  if (several) paste(persons$groups[own$group], own$label) else own$label
}

#' Check the `unit` of a report
#'
#' @param default String: the unit of a two-level model if none is given.
#' @noRd
check_unit <- function(model, unit, default) {
  if (is.null(unit)) {
    return(if (is_two_level(model)) default else "person")
  }
  check_choice(unit, c("person", "cluster"))
  if (unit == "cluster" && !is_two_level(model)) {
    abort(
      "{.code unit = \"cluster\"} needs a model with {.code level:} blocks."
    )
  }
  unit
}

#' As `casewise_pass()`, for whole clusters
#'
#' @return A function whose `rows` are from `cluster_leaders()`.
#' @noRd
cluster_pass <- function(model, draws, persons = model) {
  pass <- casewise_pass(model, draws, persons)
  function(rows, ...) {
    members <- which(persons$cluster %in% persons$cluster[rows])
    pass(members, ...)[match(rows, members), , drop = FALSE]
  }
}

# How many samples a draw of the clusters' effects needs; compare
# `response_samples()`. This keeps the bias under 2% of a posterior SD.
cluster_samples <- function(model, draws, cores) {
  pass <- cluster_pass(model, draws)
  probes <- probe_draws(draws)
  rows <- cluster_leaders(model)
  rows <- rows[evenly_spaced(length(rows), 32)]
  error <- function(samples) {
    mean(integration_variance(pass, probes, rows, samples, 1L, cores))
  }
  samples <- 32L
  while (samples < 1024 && error(samples) > 0.02) samples <- 2L * samples
  samples
}

#' Apply a function to a draw of the clusters, at each draw of the parameters
#'
#' @param job List, as in [predict.ogive_fit()].
#' @param persons A model with the persons, each in a cluster.
#' @param f Function of the draw's number and of a list with, by person,
#'   * `log_lik`, given the cluster;
#'   * `means` of all variables, given the covariates and the cluster. For a
#'     latent variable of level 2 that is its value;
#'   * `expected` and `sampled`: the latent responses less those means;
#'
#'   and each group's [predictor_moments()], level by level, as `moments`.
#' @return A list of its results.
#' @noRd
map_clusters <- function(job, persons, f) {
  model <- job$model
  size <- length(persons$group)
  everyone <- with_classmates(model, persons)
  rows <- seq_along(everyone$group)
  pass <- casewise_pass(model, job$draws, everyone)
  hardware <- job_hardware(job, length(rows))
  solutions <- predictor_solutions(model, c("total", "residual"), whole = FALSE)
  items <- item_columns(model)
  variables <- model$variables
  second <- which(variables$level == 2 & variables$kind != "covariate")
  # A cluster's own answers are with its first member.
  leader <- with_leaders(list(responses = everyone$responses), everyone)$leader
  own <- 1 + c(outer(intersect(items, second), c(0, length(items)), "+"))
  width <- 1 + 2 * length(items) + length(second)
  results <- vector("list", nrow(job$draws))
  for (at in in_blocks(seq_along(results), width * length(rows))) {
    found <- pass(rows, at, job$samples, job$seed, hardware, TRUE)
    for (k in seq_along(at)) {
      values <- matrix(found[, k], ncol = width)
      values[, own] <- values[leader, own]
      values <- values[seq_len(size), , drop = FALSE]
      moments <- lapply(solutions, function(solve) solve(job$draws[at[k], ]))
      departures <- matrix(0, size, nrow(variables))
      colnames(departures) <- variables$name
      departures[, second] <- values[, -seq_len(1 + 2 * length(items))]
      results[at[k]] <- list(f(at[k], list(
        log_lik = values[, 1], moments = moments,
        means = means_given_clusters(persons, moments, departures),
        expected = values[, 1 + items, drop = FALSE],
        sampled = values[, 1 + length(items) + items, drop = FALSE]
      )))
    }
  }
  results
}

#' Each person's means of all variables, given their covariates and cluster
#'
#' @param moments List by group, as in `map_clusters()`.
#' @param departures Numeric matrix of persons by variables: how far those of
#'   level 2 are from their means, and otherwise 0.
#' @noRd
means_given_clusters <- function(persons, moments, departures) {
  members <- group_members(persons)
  for (g in which(lengths(members) > 0)) {
    rows <- members[[g]]
    x <- persons$responses[rows, covariate_columns(persons), drop = FALSE]
    departures[rows, ] <- t(add_random_parts(
      t(person_means(moments[[g]], x) + departures[rows, , drop = FALSE]),
      function(targets) moments[[g]]$total[, targets, drop = FALSE],
      persons$variables
    ))
  }
  departures
}

#' Make a plan of log-likelihoods one of whole clusters
#'
#' @param plan List, as `likelihood_plan()` begins it.
#' @return `plan`, whose `rows` lead the clusters. `share` is their share of
#'   all.
#' @noRd
with_cluster_patterns <- function(plan, draws, persons) {
  plan$rows <- plan$rows[!duplicated(persons$cluster[plan$rows])]
  plan$pass <- cluster_pass(plan$model, draws, persons)
  plan$patterns <- list(
    rows = plan$rows, count = rep(1, length(plan$rows)),
    of = match(persons$cluster, persons$cluster[plan$rows])
  )
  plan$share <- length(plan$rows) / length(persons$group)
  plan
}

#' Make it one of persons, each given a draw of their cluster
#'
#' @inheritParams with_cluster_patterns
#' @inheritParams log_lik.ogive_fit
#' @return `plan`, with one block, which the function `conditional` gives for a
#'   device. Its integration error is not measured.
#' @noRd
conditional_plan <- function(plan, draws, persons, samples) {
  model <- plan$model
  own <- intersect(
    which(is_cluster_column(model$variables)), item_columns(model)
  )
  if (length(own) > 0) {
    abort("{.code unit = \"person\"} has no place for
           {first_few(model$variables$name[own])}, observed for whole clusters.
           Use {.code unit = \"cluster\"}.")
  }
  check_result_size(prod(2, nrow(draws), length(persons$group)))
  job <- c(plan[c("model", "seed", "cores")], list(draws = draws))
  job$samples <- if (is.null(samples)) {
    cluster_samples(model, draws, plan$cores)
  } else {
    2^ceiling(log2(check_count(samples, 4, 65536)))
  }
  rows <- seq_along(persons$group)
  c(plan, list(
    patterns = list(rows = rows, of = rows), blocks = list(rows),
    integration = c(se = NA, bias = NA, samples = job$samples),
    conditional = function(device) {
      do.call(rbind, map_clusters(
        c(job, device = device), persons, function(i, state) state$log_lik
      ))
    }
  ))
}
