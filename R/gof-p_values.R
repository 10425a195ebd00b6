#' Posterior predictive p-values
#'
#' At each draw, a discrepancy is computed for the data and for a replicate of
#' them. The p-value is the share of draws in which the replicate's is at least
#' as large. A true model gives values around 0.5 and seldom one below 0.05, so
#' a small value is strong evidence of misfit, and a middling one is weak
#' evidence of fit. Its Monte Carlo error is at least `sqrt(p * (1 - p) /
#' ndraws)`. A missing factor is nearly always found, but one item's lack of
#' invariance only about half the time; use [invariance_ladder()] for that.
#'
#' @section The checks:
#' `"latent"` is blavaan's `ppp`. The discrepancy is the likelihood ratio
#' statistic of the draw's means and covariances against unrestricted ones, for
#' the latent responses sampled given the answers. With covariates, the
#' unrestricted model is a regression on them. Missing answers are sampled too,
#' whereas blavaan leaves them out, so the check holds for answers that are
#' missing at random.
#'
#' `"tables"` uses the answers themselves. With observed counts \eqn{O} and the
#' draw's expected counts \eqn{E}, a table has \eqn{G^2 = 2 \sum O \log(O / E)}.
#' An item's discrepancy is \eqn{G^2} of its frequencies. A pair's is \eqn{G^2}
#' of its two-way table less those of the table's two margins, which leaves the
#' misfit of the association. The overall discrepancy is the sum over items,
#' pairs and groups. A continuous variable is cut into up to five bands, so this
#' check also sees one that is not normal. Replicates lack the answers that the
#' data lack, which assumes that these are missing completely at random.
#'
#' A model with logistic items or moderation has only `"tables"`. Its expected
#' counts are integrated by simulation, over at least 2,000 persons a group at
#' each draw.
#'
#' @param fit An `ogive_fit`, from [ocfa()].
#' @param ... Must be empty.
#' @param discrepancy A function that gives a number, or a vector of several,
#'   for a data frame like those of
#'   [posterior_predict()][posterior_predict.ogive_fit] with the data's missing
#'   answers. If it has a second argument with no default, that gets the draw: a
#'   vector of the free and `:=` parameters, named as in [as_draws.ogive_fit()].
#' @param checks Character vector: any of `"latent"` and `"tables"`. At two
#'   levels they are `"within"`, `"between"` and `"icc"`; see [ogive_levels]. By
#'   default all, unless there is a `discrepancy`.
#' @param ndraws Integer: the most draws to use, evenly spaced, or `NULL` for
#'   all.
#' @param seed Integer, or `NULL` for the fit's seed.
#' @param device String: where to sample latent responses; see
#'   [ogive_devices()].
#' @param cores Integer: the most threads to use.
#' @return A list of class `ogive_p_values`, with
#'   * `overall`: a data frame with a row for each `check`: the posterior means
#'     of the `observed` and `replicated` discrepancy, and the `p_value`;
#'   * `pairs`: for `"tables"`, the same for each `lhs`, `rhs` and `group`, the
#'     worst first. Where `lhs` equals `rhs`, the row is that item's own;
#'   * `ndraws`: the number of draws used.
#' @seealso [residuals()][residuals.ogive_fit], [pp_check()][pp_check.ogive_fit]
#'   and [fit_indices()].
#' @examples
#' model <- "f =~ x1 + x2 + x3 + x4 + x5"
#' data <- simulate_sem(c(model, "x2 ~~ 0.6*x4"), 400, seed = 1)
#' data <- ordinalize(data, ncat = 3, seed = 1)
#' fit <- ocfa(model, data, ordered = TRUE, seed = 1, device = "cpu", cores = 2)
#' predictive_p_values(fit, ndraws = 50, device = "cpu", cores = 2)
#'
#' same_throughout <- function(data) sum(apply(data, 1, var) == 0)
#' predictive_p_values(fit, discrepancy = same_throughout, ndraws = 50)
#' @export
predictive_p_values <- function(fit, ..., discrepancy = NULL, checks = NULL,
                                ndraws = 200, seed = NULL, device = "auto",
                                cores = parallelly::availableCores()) {
  check_fit(fit)
  check_no_more(..., .known = setdiff(names(formals()), c("fit", "...")))
  check_posterior(fit, "predictive_p_values")
  check_real_persons(fit$model, "predictive_p_values")
  check_simple_sample(fit$model, "predictive_p_values", "Use `fit_indices()`.")
  checks <- choose_checks(checks, discrepancy, known_checks(fit$model, checks))
  draws <- spaced_draws(fit, ndraws)
  seed <- report_seed(fit, seed)
  cores <- check_cores(cores)
  model <- fit$model
  latent <- if ("latent" %in% checks) {
    with_optional_seed(seed, latent_check(model, draws, seed, device, cores))
  }
  tables <- if ("tables" %in% checks) table_check(model, draws, seed, cores)
  levels <- if (any(checks %in% level_checks)) {
    level_check(model, draws, seed, checks)
  }
  own <- if (!is.null(discrepancy)) {
    with_optional_seed(seed, users_check(fit, draws, discrepancy))
  }
  structure(class = "ogive_p_values", list(
    format_version = current_format,
    overall = rbind(latent, tables$overall, levels, own), pairs = tables$pairs,
    ndraws = nrow(draws)
  ))
}

#' @export
print.ogive_p_values <- function(x, ...) {
  check_format(x)
  draws <- count_of(x$ndraws, "draw")
  cat("Posterior predictive p-values from ", draws, "\n\n", sep = "")
  print(x$overall, digits = 3, row.names = FALSE)
  if (!is.null(x$pairs)) {
    cat("\nThe tables that fit worst; all are in $pairs\n\n")
    print(utils::head(x$pairs, 5), digits = 3, row.names = FALSE)
  }
  invisible(x)
}

# A model's checks. It stops if "latent" is `asked`, and not among them.
known_checks <- function(model, asked) {
  if (is_two_level(model)) {
    return(level_checks)
  }
  if (is_linear_normal(model)) {
    return(c("latent", "tables"))
  }
  if (is.character(asked) && "latent" %in% asked) {
    abort(class = "ogive_nonlinear", c(
      "The {.val latent} check needs a linear model of probit or continuous
       items.",
      i = "Use {.code checks = \"tables\"}, or {.fn item_fit}."
    ))
  }
  "tables"
}

#' Check the arguments that say which p-values are wanted
#'
#' @inheritParams predictive_p_values
#' @noRd
choose_checks <- function(checks, discrepancy, known) {
  if (!is.null(discrepancy) && !is.function(discrepancy)) {
    abort("{.arg discrepancy} must be a function of a data frame.")
  }
  if (is.null(checks)) {
    return(if (is.null(discrepancy)) known)
  }
  if (!is.character(checks) || length(checks) == 0 || !all(checks %in% known)) {
    some <- c("", "one or both of ", "one or more of ")[min(length(known), 3)]
    abort(paste0("{.arg checks} must hold ", some, "{.val {known}}."))
  }
  checks
}

#' Summarize discrepancies
#'
#' @param values List by draw of numeric matrices: discrepancies by two columns,
#'   for the data and for the replicate.
#' @return A data frame of `observed`, `replicated` and `p_value`.
#' @noRd
compare_discrepancies <- function(values) {
  side <- function(k) do.call(cbind, lapply(values, function(x) x[, k]))
  as.data.frame(discrepancy_sums(side(1), side(2)) / length(values))
}

#' The sums over some draws behind [compare_discrepancies()]
#'
#' @param observed,replicated Numeric matrices: discrepancies by draws.
#' @noRd
discrepancy_sums <- function(observed, replicated) {
  total <- function(x) unname(rowSums(x))
  cbind(
    observed = total(observed), replicated = total(replicated),
    p_value = total(replicated >= observed)
  )
}

#' The check on a discrepancy of the user's
#'
#' @inheritParams predictive_p_values
#' @return A data frame with a row for each number that `discrepancy` gives.
#' @noRd
users_check <- function(fit, draws, discrepancy) {
  model <- fit$model
  parameters <- pooled_draws(fit)[attr(draws, "rows"), , drop = FALSE]
  arguments <- formals(args(discrepancy))
  takes_draw <- length(arguments) > 1 && !"..." %in% names(arguments)[1:2] &&
    rlang::is_missing(arguments[[2]])
  evaluate <- function(data, i) {
    if (takes_draw) discrepancy(data, parameters[i, ]) else discrepancy(data)
  }
  data <- decode_replicate(model, model$responses)
  first <- evaluate(data, 1)
  size <- length(check_discrepancy(first, length(first), "the data"))
  replicate_at <- response_simulator(model)
  values <- lapply(seq_len(nrow(draws)), function(i) {
    observed <- if (takes_draw) evaluate(data, i) else first
    replicated <- evaluate(decode_replicate(model, replicate_at(draws[i, ])), i)
    cbind(
      check_discrepancy(observed, size, "the data"),
      check_discrepancy(replicated, size, "a replicate")
    )
  })
  names <- rlang::names2(first)
  unnamed <- paste0("discrepancy", if (size > 1) seq_len(size))
  data.frame(
    check = ifelse(names == "", unnamed, names), compare_discrepancies(values)
  )
}

#' Check what a discrepancy function gave
#'
#' @param size Integer: the length that it should have.
#' @param source String: what it was given.
#' @noRd
check_discrepancy <- function(value, size, source) {
  if (!(is.numeric(value) || is.logical(value)) || length(value) == 0) {
    abort("{.arg discrepancy} must give numbers; for {source} it gave
           {.cls {class(value)}} of length {length(value)}.")
  }
  if (length(value) != size) {
    abort("{.arg discrepancy} gave {size} number{?s} at first, and then
           {length(value)} for {source}; make it give the same ones each time.")
  }
  if (!all(is.finite(value))) {
    abort(c(
      "{.arg discrepancy} gave a missing or infinite value for {source}.",
      i = "It must allow for missing answers and for categories that nobody
           chose."
    ))
  }
  as.numeric(value)
}
