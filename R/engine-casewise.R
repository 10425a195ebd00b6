# The compiled pass that gives each person's likelihood and latent responses.

#' A function that runs the pass on some rows at some draws
#'
#' @param persons List of `responses` and `group`, such as a model.
#' @return A function of
#'   * `rows`, an integer vector: the persons;
#'   * `at`, an integer vector: rows of `draws`;
#'   * `samples`, a power of 2 from 4 on; `seed`; and `hardware`;
#'   * `responses` and `common`: flags, as in `src/likelihood/casewise.h`;
#'   * `numbers`, an integer vector: what keys each draw's random numbers;
#'   * `run`, a function from the list of all that to a matrix. It is one of
#'     those in `src/bind_casewise.cpp`, and by default gives a column for each
#'     of `at`.
#' @noRd
casewise_pass <- function(model, draws, persons = model) {
  described <- engine_input(model, rows = NULL)
  persons$responses <- complete_rankings(model, persons$responses)
  points <- distinct_points(model, draws)
  anchor <- rowMeans(points)
  function(rows, at, samples, seed, hardware, responses = FALSE, common = FALSE,
           numbers = attr(draws, "rows")[at], run = NULL) {
    input <- c(described, counted_rows(take_persons(persons, rows)))
    call <- function(f, where, i) {
      call_engine(f(list(
        input = input, hardware = where, samples = samples, seed = seed,
        responses = responses, common = common, anchor = anchor,
        points = points[, at[i], drop = FALSE], numbers = numbers[i]
      )))
    }
    result <- with_fallback(hardware, function(where) {
      result <- call(run %||% cpp_casewise, where, seq_along(at))
      if (where$opencl > 0) {
        own <- if (is.null(run)) result else call(cpp_casewise, where, 1)
        cpu <- call(cpp_casewise, choose_hardware("cpu", where$threads), 1)
        if (is.finite(sum(cpu))) check_agreement(own[, 1], cpu, where)
      }
      result
    })
    if (!is.finite(sum(result))) {
      abort(c(
        "Some persons' likelihoods cannot be computed at some draws.",
        i = "Check the data for enormous values, and that the fit converged."
      ))
    }
    result
  }
}

#' A function that runs expectation propagation on some rows at some draws
#'
#' @inheritParams casewise_pass
#' @return `NULL` if the model's items are not independent given some factors.
#'   Otherwise a function of `rows` and `at`, as in [casewise_pass()], and
#'   `cores`. It gives the approximate log-likelihoods, as a matrix of draws by
#'   persons.
#' @noRd
propagation_pass <- function(model, draws, persons = model) {
  described <- engine_input(model, rows = NULL)
  if (!call_engine(cpp_can_propagate(described))) {
    return(NULL)
  }
  points <- distinct_points(model, draws)
  anchor <- rowMeans(points)
  function(rows, at, cores) {
    call_engine(cpp_propagate(
      c(described, counted_rows(take_persons(persons, rows))),
      choose_hardware("cpu", cores), anchor, points[, at, drop = FALSE]
    ))
  }
}

# Draws as the core takes them: in columns, with each tie once.
distinct_points <- function(model, draws) {
  t(draws[, !duplicated(free_parameters(model)), drop = FALSE])
}

#' A few draws that stand for all, in measuring the error of integration
#'
#' The error grows steeply with a draw's distance from the middle, where the
#' sites are fitted, so the farthest draws have small strata of their own.
#'
#' @return A list of the draws' rows, `at`, and their strata's `shares`.
#' @noRd
probe_draws <- function(draws) {
  distances <- numeric(nrow(draws))
  for (j in seq_len(ncol(draws))) {
    squares <- (draws[, j] - mean(draws[, j]))^2
    distances <- distances + squares / max(mean(squares), 1e-300)
  }
  shares <- c(rep(0.2, 4), 0.125, 0.05, 0.02, 0.005)
  ranks <- ceiling(nrow(draws) * (cumsum(shares) - shares / 2))
  list(at = order(distances)[ranks], shares = shares)
}

#' The variance of each person's log-likelihood that is due to integration
#'
#' It is measured on the CPU, so that no choice depends on the device.
#'
#' @param pass Function from [casewise_pass()].
#' @param probes List from [probe_draws()], for its draws.
#' @param rows Integer vector: the persons.
#' @return A numeric vector: the mean over the draws.
#' @noRd
integration_variance <- function(pass, probes, rows, samples, seed, cores) {
  repeats <- 4
  at <- probes$at
  hardware <- choose_hardware("cpu", cores)
  squares <- lapply(seq_along(at), function(i) {
    x <- pass(
      rows, rep(at[i], repeats), samples, seed, hardware,
      numbers = -(repeats * i + seq_len(repeats))
    )
    probes$shares[i] * rowSums((x - rowMeans(x))^2)
  })
  Reduce(`+`, squares) / (repeats - 1)
}

#' Stop unless a result by person, and one copy of it, fit in memory
#'
#' @param numbers Number: how many it would hold.
#' @noRd
check_result_size <- function(numbers) {
  check_host_memory(
    16 * numbers, "The result",
    "Lower `ndraws`, or give some rows at a time as `newdata`."
  )
}

#' Where to run the pass on this many persons
#'
#' @param samples Number: each person's samples, over all draws.
#' @return A list from [choose_hardware()].
#' @noRd
casewise_hardware <- function(model, persons, samples, device, cores) {
  answers <- as.numeric(persons) * length(item_columns(model))
  # The CPU does this many terms on a core while a device compiles its kernels.
  is_brief <- answers * samples / cores < 4e8
  # A device takes four samples of a person at once.
  at_once <- if (is_brief) 0 else 4 * parallel_answers(model, answers)
  choose_hardware(device, cores, at_once)
}
