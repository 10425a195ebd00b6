# What the predictions and checks of helper-items.R's models are compared with.

# A fit whose draws are all at one `point`.
repeated_fit <- function(model, draws, point) {
  fit <- fit_at(model, t(replicate(draws, point)))
  fit$settings[c("cores", "chains", "sample")] <- list(1L, 1L, draws)
  fit
}

# Moderate values for all free rows, under which a coarse grid is enough.
mild_point <- function(model) {
  free <- model$table[model$table$parameter > 0, ]
  wave <- sin(2 * free$parameter)
  point <- 0.3 * wave + (free$op == "=~") + 0.5 * (free$kind == "score")
  point[is_variance(free)] <- ifelse(
    is_logistic(model$variables)[free$row], 3, 1 + 0.3 * wave
  )[is_variance(free)]
  cuts <- free$kind == "threshold"
  point[cuts] <- point[cuts] + free$col[cuts] - 2
  point[free$rhs == "guess"] <- 0.2
  point[free$rhs == "upper"] <- 0.9
  stats::setNames(point, free$name)
}

# Each of `nonlinear_models()` as a `model`, with such a `point`.
nonlinear_cases <- local({
  cases <- NULL
  function() {
    cases <<- cases %||% lapply(nonlinear_models(), function(model) {
      list(model = model, point = mild_point(model))
    })
  }
})

# One person's log-likelihood on the grid, with each row of `answers` in turn.
grid_with <- function(model, point, person, answers) {
  model <- take_persons(model, rep(person, nrow(answers)))
  model$responses[, colnames(answers)] <- answers
  grid_twin(model, point, 0.5)
}

# A factor's posterior mean and SD, from the cumulants that a faint further
# indicator brings into one person's likelihood.
grid_score <- function(model, point, person, factor) {
  table <- model$table
  rows <- table[match(model$group[person], table$group)[c(1, 1)], ]
  rows[c("lhs", "op", "rhs", "value", "parameter")] <-
    list("faint", c("~", "~~"), c(factor, "faint"), c(1e-3, 1), 0L)
  model$table <- rbind(table, rows)
  model$variables[nrow(model$variables) + 1, c("name", "kind")] <-
    c("faint", "continuous")
  model$responses <- cbind(model$responses, faint = NA)
  found <- grid_with(model, point, person, cbind(faint = c(-10, 0, 10))) +
    c(50, 0, 50)
  c(diff(found[-2]) / 0.02, sqrt(diff(found, differences = 2)) / 0.01)
}

# A `model` whose persons are copied, and answer as it says at `point`.
answering_as <- function(model, point, copies) {
  model <- take_persons(model, rep(seq_along(model$group), copies))
  model$responses <- withr::with_seed(7, response_simulator(model)(point))
  model
}
