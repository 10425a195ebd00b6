# The labels `.p1.`, `.p2.` and so on, by which lavaan numbers its table's rows.

is_plabel <- function(x) grepl("^\\.p[0-9]+\\.$", x)

#' Each row's label in lavaan's table of the same model
#'
#' That table has rows for the covariates' moments, and for scale factors under
#' either parameterization. Intercepts come last, so a single group's labels do
#' not depend on whether lavaan would have given it any.
#'
#' @param rows Data frame of `lhs`, `op`, `rhs` and `user`: one group's rows, in
#'   order.
#' @param roles List from `variable_roles()`.
#' @param ordinal,conditioned Character vectors: the ordinal items, and the
#'   covariates that have no rows.
#' @return A list: the rows' `number`, and the `count` of lavaan's rows.
#' @noRd
lavaan_numbers <- function(rows, roles, ordinal, conditioned) {
  scales <- !rows$user & rows$op == "~*~"
  means <- !rows$user & rows$op == "~1"
  before <- sum(!scales & !means) + choose(length(conditioned) + 1, 2)
  ordinal <- setdiff(ordinal, rows$lhs[rows$user & rows$op == "~*~"])
  located <- setdiff(
    c(roles$observed, roles$latent), rows$lhs[rows$user & rows$op == "~1"]
  )
  number <- seq_len(nrow(rows))
  number[scales] <- before + match(rows$lhs[scales], ordinal)
  number[means] <- before + length(ordinal) + match(rows$lhs[means], located)
  list(number = number, count = before + length(ordinal) + length(located))
}
