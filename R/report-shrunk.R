# What the data make of the parameters that are shrunk towards 0.

#' The standardized values of the shrunk parameters, the largest first
#'
#' @return A data frame as from [standardized()], with the logical columns
#'   `pulled`, where the interval excludes 0, and `added`; or `NULL`.
#' @noRd
describe_shrunk <- function(fit, level) {
  table <- fit$model$table
  rows <- which(is_shrunk(table))
  if (length(rows) == 0) {
    return(NULL)
  }
  point <- draw_scales(fit$model, free_draws(fit))
  solution <- standardized_solution(fit$model, point, "std.all")
  shrunk <- report_quantities(fit, level = level, summary = TRUE, list(
    rows = solution$rows[rows, ], draws = solution$draws[, rows, drop = FALSE]
  ), bounded = TRUE)
  shrunk$pulled <- excludes_zero(shrunk)
  shrunk$added <- shrunk$name %in% table$name[is_added(table)]
  data.frame(shrunk[order(-abs(shrunk$estimate)), ], row.names = NULL)
}

# Which of some `rows`, with `lower` and `upper`, are clearly not 0.
excludes_zero <- function(rows) (rows$lower > 0 | rows$upper < 0) %in% TRUE

#' The section of a summary on shrunk parameters
#'
#' @param x An `ogive_summary`.
#' @noRd
shrunk_lines <- function(x) {
  shrunk <- x[["shrunk"]]
  if (is.null(shrunk)) {
    return(NULL)
  }
  pulled <- shrunk[shrunk$pulled, ]
  column <- function(title, values) {
    format(c(title, sprintf("%.*f", x$show$nd, values)), justify = "right")
  }
  c(
    "Shrunk Parameters:",
    sprintf(
      "  %d of %d have a %g%% interval that excludes 0.", nrow(pulled),
      nrow(shrunk), 100 * x$show$level
    ),
    if (nrow(pulled) > 0) {
      paste(
        "  ", format(c("", pulled$name)), column(" Std.all", pulled$estimate),
        column("pi.lower", pulled$lower), column("pi.upper", pulled$upper)
      )
    },
    ""
  )
}
