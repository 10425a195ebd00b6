#' Check how well each person's answers fit
#'
#' A posterior predictive check of each person's pattern of answers, which finds
#' careless, random and otherwise unusual responders.
#'
#' At each draw the person's factors are sampled given their answers. The
#' statistic is \eqn{l_z}, which mirt calls `Zh`: the log-likelihood of the
#' answers given those factors, less its expectation, over its standard
#' deviation. Under the model it has a mean of 0 and an SD of 1 over persons and
#' draws. Negative values mark unlikely patterns. The p-value is the share of
#' draws in which the same person, answering the same items again, gives a
#' pattern that is at most as likely. So it needs no normal approximation, and
#' allows for the uncertainty about the person and the items.
#'
#' With residual covariances the statistic still sums over single items, and its
#' SD is not 1, but the replicates have those covariances too. An item without a
#' residual is left out.
#'
#' The check has little power with fewer than about five items for each factor.
#' The p-values are not adjusted for the number of persons, and under a true
#' model fewer than 5% of them fall below 0.05. Two-level models and rankings
#' are refused. A survey's weights act through the draws alone.
#'
#' @inheritParams item_fit
#' @return A data frame of class `ogive_person_fit`, with a row for each row of
#'   the data: its number `person`, the `group`, the number of answers `n`; the
#'   posterior mean `estimate` of \eqn{l_z}, its `sd`, and its interval from
#'   `lower` to `upper`; the `p_value`; and the posterior means of the person's
#'   `infit` and `outfit`, as in [item_fit()] but given the factors. A person
#'   without answers has `NA`.
#'
#'   `plot()` gives a ggplot of the persons in order of their statistics.
#' @seealso [item_fit()], and [loo()][loo.ogive_fit] for influential persons.
#' @examples
#' model <- paste("f =~", paste0("x", 1:8, collapse = " + "))
#' data <- ordinalize(simulate_sem(model, 200, seed = 1), ncat = 4, seed = 1)
#' data[1, ] <- c(1, 4, 1, 4, 1, 4, 1, 4)
#' fit <- ocfa(model, data, ordered = TRUE, seed = 1, device = "cpu", cores = 2)
#' person_fit(fit, ndraws = 100, cores = 2)
#' @export
person_fit <- function(fit, ..., newdata = NULL, level = 0.95, ndraws = 200,
                       seed = NULL, device = "auto",
                       cores = parallelly::availableCores()) {
  check_fit(fit)
  check_no_more(..., .known = names(formals()))
  job <- answer_job(
    fit, "person_fit", newdata, level, ndraws, seed, device, cores
  )
  persons <- job$persons
  members <- group_members(persons)
  check_result_size(4 * nrow(job$draws) * length(persons$group))
  found <- map_answers(job, given_factors, function(g, answers, completed) {
    person_discrepancies(answers, length(members[[g]]))
  })
  table <- do.call(rbind, lapply(Filter(length, found), function(values) {
    own <- discrepancy_table(lapply(values, \(x) x[, 1:2, drop = FALSE]), level)
    means <- Reduce(`+`, values) / length(values)
    means[is.nan(means)] <- NA
    data.frame(
      estimate = -own$estimate, sd = own$sd, lower = -own$upper,
      upper = -own$lower, p_value = own$p_value, infit = means[, 3],
      outfit = means[, 4]
    )
  }))
  answers <- persons$responses[, judged_items(job$model), drop = FALSE]
  table <- data.frame(
    person = seq_along(persons$group),
    group = replace(job$model$groups[persons$group], persons$empty_rows, NA),
    n = as.integer(rowSums(!is.na(answers))), table[order(unlist(members)), ],
    row.names = NULL
  )
  report_table(table, "ogive_person_fit", fit, level, ndraws = nrow(job$draws))
}

#' One group's statistics at one draw
#'
#' @param answers List by item, from [expect_answer()].
#' @param size Integer: the number of persons.
#' @return A numeric matrix of persons by minus lz of the data, that of the
#'   replicate, infit and outfit.
#' @noRd
person_discrepancies <- function(answers, size) {
  sums <- matrix(0, size, 7)
  for (answer in Filter(function(x) length(x$rows) > 0, answers)) {
    squares <- answer$residuals[, 1]^2
    sums[answer$rows, ] <- sums[answer$rows, ] + cbind(
      surprises(answer), squares, answer$variance, squares / answer$variance, 1
    )
  }
  cbind(
    sums[, 1:2, drop = FALSE] / sqrt(sums[, 3]), sums[, 4] / sums[, 5],
    sums[, 6] / sums[, 7]
  )
}

#' Minus the log-likelihood of one item's answers, less its expectation
#'
#' @param answer List from [expect_answer()].
#' @return A numeric matrix: persons by that of the data, that of the replicate,
#'   and their variance.
#' @noRd
surprises <- function(answer) {
  chances <- answer$probabilities
  if (is.null(chances)) {
    return(cbind((answer$residuals^2 / answer$variance - 1) / 2, 0.5))
  }
  each <- -log(pmax(chances, 1e-300))
  each <- each - rowSums(chances * each)
  given <- each[cbind(seq_len(nrow(each)), c(answer$answers))]
  cbind(matrix(given, ncol = 2), pmax(rowSums(chances * each^2), 1e-100))
}

#' @rdname person_fit
#' @param x An `ogive_person_fit`, or some of its rows.
#' @param digits Integer: the number of decimals.
#' @export
print.ogive_person_fit <- function(x, ..., digits = 2) {
  check_format(x)
  if (!is_whole_table(x)) {
    return(NextMethod())
  }
  digits <- check_count(digits, 0, 15)
  cat("Person fit: lz\n", interval_caption(x), "\n", sep = "")
  cat(flagged_persons(x), "\n\n", sep = "")
  table <- as.data.frame(x)[order(x$p_value, x$estimate), ]
  print_checks(table, digits, "persons, the worst first")
  invisible(x)
}

# How many of a table's persons misfit, in words.
flagged_persons <- function(x) {
  sprintf(
    "p is below %g for %d of %s", 1 - attr(x, "level"),
    sum(is_flagged(x), na.rm = TRUE), count_of(sum(!is.na(x$p_value)), "person")
  )
}

# Whether each p-value is below 1 less the table's level, whatever the rounding.
is_flagged <- function(x, p = x$p_value) p < 1 - attr(x, "level") - 1e-12
