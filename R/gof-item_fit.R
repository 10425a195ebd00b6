#' Check how well each item fits
#'
#' Posterior predictive checks of single items and of pairs. At each draw the
#' persons' latent responses are sampled given their answers, and each answer is
#' compared with what the model then expects of it. A replicate of every answer
#' that was given is treated alike. The p-value is the share of draws in which
#' the replicate's statistic is at least as large.
#'
#' @section Items:
#' An answer's expected score \eqn{E} and variance \eqn{V} are given the
#' person's covariates and other latent responses, so several factors,
#' regressions and residual covariances are allowed for. Answers may be missing
#' at random, as in booklets and adaptive tests. The statistics of
#' `type = "items"` are
#'
#' * `"rest_score"`: the sum over bands of the rest score of
#'   \eqn{(\sum (y - E))^2 / \sum V}. It finds a curve of mean answers that
#'   has the wrong shape. For a binary item it does the job of S-X2;
#' * `"categories"`: \eqn{G^2} of the table of bands by categories, for an item
#'   with more than two, where it does that job. It finds a category that is
#'   used out of turn, as by guessing, which hardly shows in the means;
#' * `"infit"`, \eqn{\sum (y - E)^2 / \sum V}, and `"outfit"`, the mean of
#'   \eqn{(y - E)^2 / V}. Both are 1 under the model. Above 1 the item is
#'   noisier than the model says, and below 1, with a p-value near 1, it is more
#'   predictable. A free loading absorbs most of either, so they matter most if
#'   loadings are tied or fixed.
#'
#' `type = "rest_scores"` gives the table behind the first of these.
#'
#' A logistic item (see [ogive_items]) has no latent response, so its \eqn{E}
#' and \eqn{V} are given a draw of the person's factors, as are all items'
#' in a moderated model, where an item that predicts another variable, or
#' covaries with a factor or a predictor, is checked only in the pairs. For a
#' nominal item read `"categories"`, since its mean answer says little.
#'
#' @section Rest scores:
#' A rest score is the sum of the other items of an item's scale, after
#' reversing those that run against it. Scales and keys are those of
#' [omega_reliability()]. An item in several takes the longest of those whose
#' factor it loads on, and an item in none takes all other items. Answers count
#' as their codes if those are whole numbers, and otherwise as 1, 2 and so on.
#' Missing answers are drawn from the model at each draw, so persons who saw
#' different items share one scale. Continuous items count as they are
#' (standardized, under `std.ov`), or in SDs if the scale has ordinal ones too.
#'
#' @section Pairs:
#' `type = "pairs"` looks for local dependence with Yen's Q3: the correlation
#' of two items' residuals \eqn{y - E}, given a draw of the persons' factors.
#' Unlike Q3 from estimated scores it is 0 under the model, unless that has a
#' residual covariance, which the replicates share. A small p-value says that
#' the correlation is higher than the model allows, and one near 1 that it is
#' lower, as it is for dependent items with opposite keys. Pairs that fewer than
#' three persons answered are left out.
#'
#' @section Accuracy:
#' The p-values are not adjusted for the number of items or pairs. Like other
#' posterior predictive ones, they fall below 0.05 less often than 5% of the
#' time under a true model. Their Monte Carlo error is at least
#' `sqrt(p * (1 - p) / ndraws)`.
#'
#' Two-level models, rankings and design-adjusted fits are refused.
#'
#' @inheritParams predictive_p_values
#' @inheritParams omega_reliability
#' @param type String: `"items"`, `"rest_scores"` or `"pairs"`.
#' @param newdata Data frame of other persons' answers to check, or `NULL` for
#'   the fitted ones.
#' @param scales Named list of character vectors: the items that are summed in
#'   rest scores, in place of each factor's.
#' @param bands Integer: the most bands of the rest score. They are of about
#'   equal size, and there is at most one for every 20 persons.
#' @param level Number between 0 and 1: the intervals' probability.
#' @return A data frame of class `ogive_item_fit`, whose rows each have a
#'   `group` and a number of persons `n`.
#'   * `"items"`: a row for each `item` and `statistic`, with its posterior mean
#'     `estimate`, `sd`, the interval from `lower` to `upper`, the replicates'
#'     mean `replicated`, and the `p_value`.
#'   * `"rest_scores"`: a row for each `item` and `band`, with the mean
#'     `rest_score` and the `observed` mean answer. `estimate`, `sd`, `lower`
#'     and `upper` describe the replicates' mean answer. With missing answers a
#'     person's band varies, and `n` is a mean.
#'   * `"pairs"`: like `"items"`, with a row for each `lhs` and `rhs`.
#'
#'   Their plots are ggplots of the statistics, of the observed and expected
#'   means, and a heat map.
#' @seealso [person_fit()]. [predictive_p_values()] checks the pairs' whole
#'   tables, as does [residuals()][residuals.ogive_fit].
#' @examples
#' model <- "f =~ x1 + x2 + x3 + x4 + x5"
#' data <- simulate_sem(c(model, "x2 ~~ 0.6*x4"), 400, seed = 1)
#' data <- ordinalize(data, ncat = 3, seed = 1)
#' fit <- ocfa(model, data, ordered = TRUE, seed = 1, device = "cpu", cores = 2)
#' item_fit(fit, ndraws = 50, cores = 2)
#' item_fit(fit, "pairs", ndraws = 50, cores = 2)
#' if (rlang::is_installed("ggplot2")) {
#'   plot(item_fit(fit, "rest_scores", ndraws = 50, cores = 2))
#' }
#' @export
item_fit <- function(fit, type = "items", ..., newdata = NULL, scales = NULL,
                     reverse = TRUE, bands = 8, level = 0.95, ndraws = 200,
                     seed = NULL, device = "auto",
                     cores = parallelly::availableCores()) {
  check_fit(fit)
  check_no_more(..., .known = names(formals()))
  check_choice(type, c("items", "rest_scores", "pairs"))
  bands <- check_count(bands, 2, 1000)
  check_simple_sample(
    fit$model, "item_fit", "Use `residuals()`, or fit without the design."
  )
  job <- answer_job(
    fit, "item_fit", newdata, level, ndraws, seed, device, cores
  )
  tables <- if (type == "pairs") {
    pair_checks(job, level)
  } else {
    keys <- item_keys(fit, scales, reverse)
    banding <- lapply(group_members(job$persons), function(rows) {
      responses <- job$persons$responses[rows, , drop = FALSE]
      rest_banding(job$model, responses, keys, bands)
    })
    (if (type == "items") item_checks else rest_checks)(job, banding, level)
  }
  table <- do.call(rbind, tables)
  if (NROW(table) == 0) {
    abort(c(
      "There is nothing to check, since too few persons answered
       {if (type == 'items') 'an item' else 'two of the items'}.",
      i = "{.fn predictive_p_values} checks the items' own frequencies."
    ))
  }
  report_table(
    data.frame(table, row.names = NULL), "ogive_item_fit", fit, level,
    type = type, ndraws = nrow(job$draws),
    items = fit$model$variables$name[judged_items(fit$model)]
  )
}

item_statistics <- c("rest_score", "categories", "infit", "outfit")

#' The tables of [item_fit()]
#'
#' @param job List from [answer_job()].
#' @param banding List by group, from [rest_banding()].
#' @return A list by group of data frames, or of `NULL`.
#' @noRd
item_checks <- function(job, banding, level) {
  model <- job$model
  items <- model$variables$name[judged_items(model)]
  found <- map_answers(job, given_others, function(g, answers, completed) {
    do.call(rbind, Map(item_discrepancies, answers, banding[[g]](completed)))
  })
  Map(found, model$groups, f = function(values, group) {
    if (!is.null(values)) {
      table <- data.frame(
        item = rep(items, each = 4), group, statistic = item_statistics,
        n = as.integer(values[[1]][, 3]), discrepancy_table(values, level)
      )
      table[table$n > 0, ]
    }
  })
}

#' One item's statistics at one draw
#'
#' @param answer List from [expect_answer()].
#' @inheritParams band_sums
#' @return A numeric matrix: `item_statistics` by data, replicate, and the
#'   number of persons, which is 0 where a statistic does not apply.
#' @noRd
item_discrepancies <- function(answer, banded) {
  if (length(answer$rows) == 0) {
    return(matrix(0, 4, 3))
  }
  sums <- band_sums(
    cbind(answer$residuals, answer$variance, answer$probabilities), banded
  )
  expected <- pmax(sums[, -(1:3), drop = FALSE], 1e-300)
  tabled <- banded$count > 0 && ncol(expected) > 2
  deviance <- function(y) {
    counts <- tabulate(banded$band + banded$count * (y - 1), length(expected))
    2 * sum((counts * log(counts / expected))[counts > 0])
  }
  squares <- answer$residuals^2
  values <- rbind(
    colSums(sums[, 1:2, drop = FALSE]^2 / pmax(sums[, 3], 1e-100)),
    if (tabled) apply(answer$answers, 2, deviance) else 0,
    colSums(squares) / sum(answer$variance),
    colMeans(squares / answer$variance)
  )
  cbind(values, nrow(squares) * c(banded$count > 0, tabled, 1, 1))
}

#' @inherit item_checks params return
#' @noRd
rest_checks <- function(job, banding, level) {
  items <- job$model$variables$name[judged_items(job$model)]
  found <- map_answers(job, given_others, function(g, answers, completed) {
    bands <- banding[[g]](completed)
    do.call(rbind, lapply(seq_along(items), function(j) {
      if (bands[[j]]$count > 0 && length(answers[[j]]$rows) > 0) {
        scores <- answers[[j]]$residuals + answers[[j]]$mean
        cbind(band_sums(cbind(1, bands[[j]]$rest, scores), bands[[j]]), j)
      }
    }))
  })
  Map(found, job$model$groups, f = function(sums, group) {
    if (is.null(sums[[1]])) {
      return(NULL)
    }
    owner <- sums[[1]][, 5]
    means <- Reduce(`+`, sums) / length(sums)
    n <- means[, 1]
    # A replicate is set against the answers in the bands of its own draw.
    replicated <- lapply(sums, function(x) (means[, 3] + x[, 4] - x[, 3]) / n)
    data.frame(
      item = items[owner], group, band = sequence(rle(owner)$lengths), n,
      rest_score = means[, 2] / n, observed = means[, 3] / n,
      interval_table(do.call(rbind, replicated), level)
    )
  })
}

#' @inherit item_checks params return
#' @noRd
pair_checks <- function(job, level) {
  model <- job$model
  items <- model$variables$name[judged_items(model)]
  seen <- lapply(group_members(job$persons), function(rows) {
    1 - is.na(job$persons$responses[rows, items, drop = FALSE])
  })
  counts <- lapply(seen, crossprod)
  pairs <- lapply(counts, \(n) which(lower.tri(n) & n >= 3, arr.ind = TRUE))
  check_result_size(2 * nrow(job$draws) * sum(lengths(pairs)))
  found <- map_answers(job, given_factors, function(g, answers, completed) {
    correlations <- function(side) {
      residuals <- 0 * seen[[g]]
      for (j in seq_along(answers)) {
        residuals[answers[[j]]$rows, j] <- answers[[j]]$residuals[, side]
      }
      squares <- crossprod(residuals^2, seen[[g]])
      (crossprod(residuals) / sqrt(squares * t(squares)))[pairs[[g]]]
    }
    cbind(correlations(1), correlations(2))
  })
  Map(found, pairs, counts, model$groups, f = function(values, at, n, group) {
    if (nrow(at) > 0) {
      data.frame(
        lhs = items[at[, 2]], rhs = items[at[, 1]], group,
        n = as.integer(n[at]), discrepancy_table(values, level)
      )
    }
  })
}

#' @rdname item_fit
#' @param x An `ogive_item_fit`, or some of its rows.
#' @param digits Integer: the number of decimals.
#' @export
print.ogive_item_fit <- function(x, ..., digits = 2) {
  check_format(x)
  if (!is_whole_table(x)) {
    return(NextMethod())
  }
  digits <- check_count(digits, 0, 15)
  table <- as.data.frame(x)
  if (attr(x, "type") == "items") {
    cat("Item fit: posterior means (p-values), from ")
    cat(count_of(attr(x, "ndraws"), "draw"), "\n\n", sep = "")
    print_checks(statistics_across(table, digits), digits)
  } else if (attr(x, "type") == "pairs") {
    cat("Local dependence: Q3\n", interval_caption(x), "\n\n", sep = "")
    worst <- order(-abs(table$estimate - table$replicated))
    print_checks(table[worst, ], digits, "pairs, farthest from the replicates")
  } else {
    cat(sprintf(
      "Mean answers by rest score, with %g%% predictive intervals\n\n",
      100 * attr(x, "level")
    ))
    table$n <- as.integer(round(table$n))
    print_checks(table, digits)
  }
  invisible(x)
}

# The table of items as text, with a column for each statistic.
statistics_across <- function(table, digits) {
  text <- sprintf(
    "%s (%s)", fixed_digits(table$estimate, digits),
    fixed_digits(table$p_value, 3)
  )
  key <- paste(table$item, table$group, sep = "\r")
  wide <- table[!duplicated(key), c("item", "group")]
  for (name in intersect(item_statistics, table$statistic)) {
    own <- table$statistic == name
    wide[[name]] <- c(text[own], "")[match(unique(key), key[own], sum(own) + 1)]
  }
  wide
}

#' Print a table of checks
#'
#' @param first String: what the rows are, if only the first ten are to be
#'   shown.
#' @noRd
print_checks <- function(table, digits, first = NULL) {
  if (all(table$group %in% c("", NA))) table$group <- NULL
  shown <- if (is.null(first)) table else utils::head(table, 10)
  for (name in names(Filter(is.double, shown))) {
    own <- if (name == "p_value") 3 else digits
    shown[[name]] <- fixed_digits(shown[[name]], own)
  }
  print(shown, row.names = FALSE)
  if (nrow(shown) < nrow(table)) {
    cat("\n10 of ", nrow(table), " ", first, "; as.data.frame() has all.\n",
      sep = ""
    )
  }
}
