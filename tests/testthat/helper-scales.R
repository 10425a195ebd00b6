# Fits whose draws are chosen parameter values, to compare with other programs.

# `values` is a named vector, or a matrix with such a row for each draw.
fit_at <- function(model, values = start_of(model)) {
  draws <- rbind(values)[, names(free_parameters(model)), drop = FALSE]
  draws <- cbind(draws, defined_draws(model, draws))
  structure(class = "ogive_fit", list(
    model = model, settings = list(prisamp = FALSE, seed = 1L),
    draws = array(
      draws, c(nrow(draws), 1, ncol(draws)),
      list(iteration = NULL, chain = NULL, variable = colnames(draws))
    )
  ))
}

# A column of one of lavaan's tables, named as ogive names parameters.
lavaan_values <- function(table, column = "est") {
  group <- pmax(table$group %||% 1L, 1L)
  name <- paste0(table$lhs, table$op, table$rhs, group_suffix(group))
  stats::setNames(table[[column]], ifelse(table$op == ":=", table$lhs, name))
}

# lavaan's fit, and a fit of ogive's whose one draw is lavaan's estimates.
# `delta` is the syntax for a second fit, under the delta parameterization.
lavaan_twins <- function(syntax, data, ordered, ..., delta = NULL) {
  testthat::skip_if_not_installed("lavaan")
  estimate <- function(syntax, parameterization) {
    lavaan::sem(
      syntax, data,
      ordered = ordered, parameterization = parameterization,
      meanstructure = TRUE, se = "none", test = "none", ...
    )
  }
  theta <- estimate(syntax, "theta")
  model <- ogive_model(syntax, data, ordered, ...)
  list(
    fit = fit_at(model, lavaan_values(lavaan::parTable(theta))), theta = theta,
    delta = if (!is.null(delta)) estimate(delta, "delta")
  )
}

# The estimates of `standardized()`, by name.
estimates_by_name <- function(...) {
  table <- standardized(...)
  stats::setNames(table$estimate, table$name)
}

# One population, in which `b` is reverse-keyed, under three identifications.
identified_three_ways <- function() {
  data <- data.frame(a = 1:3, b = 1:3, c = 1:3, d = c(1, 2, 2))
  loadings <- c(a = 0.8, b = -1.1, c = 1.5, d = 0.6)
  cuts <- c(
    "a|t1" = -1, "a|t2" = 0.2, "b|t1" = 0.3, "b|t2" = 1.4, "c|t1" = -0.5,
    "c|t2" = 0.9, "d|t1" = 0.7
  )
  at <- function(syntax, unit, ...) {
    fit_at(ogive_model(c(syntax, "c ~~ d"), data, TRUE, ...), c(
      stats::setNames(loadings / unit, paste0("f=~", names(loadings))),
      "f~~f" = unit^2, "c~~d" = 0.3, cuts
    ))
  }
  list(
    std_lv = at("f =~ a + b + c + d", 1, std.lv = TRUE),
    marker = at("f =~ a + b + c + d", 0.8),
    reversed_marker = at("f =~ NA*a + 1*b + c + d", -1.1)
  )
}
