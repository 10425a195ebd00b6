#' @importFrom rstantools posterior_predict
#' @export
rstantools::posterior_predict

#' Replicate the data
#'
#' Simulates a data set from each of some evenly spaced draws. Every row is a
#' new person, with new factor scores, who has that row's group and covariates.
#' A fit with `prisamp = TRUE` gives the prior predictive distribution.
#'
#' Covariates that the model treats as jointly normal are also kept as they are,
#' and simulated only where they are missing.
#'
#' @param object An `ogive_fit`, from [ocfa()].
#' @param newdata Data frame with the model's covariates and group, or `NULL`
#'   for the fitted rows. It needs no answers.
#' @param ... Must be empty.
#' @param ndraws Integer: the most data sets, or `NULL` for one from every draw.
#'   If it is not given, it is lowered to keep the result within 200 MB.
#' @param keep_missing Logical: put `NA` wherever the data have no answer?
#' @param seed Integer, or `NULL` to use R's generator.
#' @param clusters String, for two levels: do the clusters that the fit knows
#'   keep their effects, `"known"`, or are all `"new"`? See [ogive_levels].
#' @param item String: one response, whose replicates are wanted as a matrix.
#' @return A list of data frames, each with one row for each input row and the
#'   model's responses, covariates and group. Ordinal items have the data's own
#'   codes: numbers, logicals, or an ordered factor for factors and text.
#'   Continuous variables are on the data's scale, even with `std.ov`. The
#'   attribute `draws` holds the rows of [as_draws_matrix()][as_draws.ogive_fit]
#'   that were used.
#'
#'   With `item`, a numeric matrix of draws by rows, as bayesplot's `ppc_*()`
#'   functions take it. It compares with `as.numeric()` of the data's column.
#' @seealso [pp_check()][pp_check.ogive_fit] and [predictive_p_values()], which
#'   compare such data with the real ones.
#' @examples
#' model <- "f =~ x1 + x2 + x3 + x4"
#' data <- ordinalize(simulate_sem(model, 300, seed = 1), ncat = 4, seed = 1)
#' fit <- ocfa(model, data, ordered = TRUE, seed = 1, device = "cpu", cores = 2)
#' replicates <- posterior_predict(fit, ndraws = 50, seed = 1)
#' head(replicates[[1]])
#'
#' # How many persons give the lowest answer to every item?
#' at_floor <- function(data) sum(rowSums(data) == 4)
#' at_floor(data)
#' quantile(sapply(replicates, at_floor))
#' @export
# nolint start: object_name_linter.
posterior_predict.ogive_fit <- function(object, newdata = NULL, ...,
                                        ndraws = 100,
                                        keep_missing = is.null(newdata),
                                        seed = NULL, item = NULL,
                                        clusters = "known") {
  # nolint end
  check_format(object)
  check_no_more(..., .known = names(formals()))
  check_flag(keep_missing)
  check_choice(clusters, c("known", "new"))
  model <- object$model
  if (!is.null(item)) {
    check_choice(item, model$variables$name[item_columns(model)])
  }
  if (is.null(newdata)) {
    check_real_persons(model, "posterior_predict", "Or give `newdata`.")
  }
  rows <- if (is.null(newdata)) model else with_newdata(model, newdata)
  if (missing(ndraws)) ndraws <- affordable_draws(ndraws, rows)
  draws <- spaced_draws(object, ndraws)
  check_host_memory(
    prod(8, nrow(draws), length(rows$responses)), "The list of replicates",
    "Lower `ndraws`."
  )
  if (!keep_missing) rows$empty_rows <- NULL
  replicate_at <- response_simulator(model, rows, keep_missing)
  known <- if (is_two_level(model) && clusters == "known") {
    known_clusters(object, rows, draws, report_seed(object, seed))
  }
  replicates <- with_optional_seed(seed, lapply(
    seq_len(nrow(draws)),
    function(i) {
      given <- if (!is.null(known)) list(known(i))
      responses <- do.call(replicate_at, c(list(draws[i, ]), given))
      data <- decode_replicate(rows, responses)
      if (is.null(item)) data else as.numeric(data[[item]])
    }
  ))
  if (!is.null(item)) replicates <- do.call(rbind, replicates)
  structure(replicates, draws = attr(draws, "rows"))
}

#' Lower a number of replicates until they fit in memory
#'
#' @param rows An `ogive_model`: the persons to replicate.
#' @param bytes Number: the limit.
#' @noRd
affordable_draws <- function(ndraws, rows, bytes = 2e8) {
  most <- max(1, bytes %/% (8 * length(rows$responses)))
  if (most < ndraws) {
    inform("Making {most} replicate{?s} to save memory; set {.arg ndraws} for
            more.")
  }
  min(ndraws, most)
}
