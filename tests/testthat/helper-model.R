# Three factors' worth of five-point items, two continuous outcomes, two
# covariates and two groups.
survey_data <- function(n = 150) {
  population <- "
    f =~ x1 + x2 + x3; g =~ x4 + x5 + x6; h =~ x7 + x8 + x9
    f ~~ 0.4*g + 0.4*h; g ~~ 0.4*h
    y + z ~ 0.5*f + 0.3*u + 0.3*v
  "
  data <- simulate_sem(population, c(north = n, south = n), seed = 1)
  ordinalize(data, 5, vars = paste0("x", 1:9), seed = 1)
}

# The table of a model of `survey_data()`, with the parameters as row names.
survey_table <- function(model, ..., data = survey_data()) {
  table <- without_identification(
    ogive_model(model, data, ordered = paste0("x", 1:9), ...)
  )$table
  rownames(table) <- table$name
  table
}

# For a model that is built to be looked at, and need not be identified.
without_identification <- function(code) {
  suppressWarnings(code, classes = "ogive_unidentified")
}

start_of <- function(model) {
  stats::setNames(model$table$value, model$table$name)
}

expect_refusal <- function(code, pattern) {
  withr::local_options(cli.condition_width = Inf)
  testthat::expect_error(code, pattern, class = "ogive_error")
}

# One group's means and covariances of the observed variables, by dense algebra.
dense_moments <- function(model, value = model$table$value, group = 1) {
  size <- nrow(model$variables)
  table <- model$table
  fill <- function(kind) {
    rows <- table$kind == kind & table$group == group
    cells <- matrix(0, size, size)
    cells[cbind(table$row[rows], pmax(table$col[rows], 1))] <- value[rows]
    cells
  }
  residual <- fill("covariance")
  residual <- residual + t(residual) - diag(diag(residual), size)
  total <- solve(diag(size) - fill("path"))
  total <- total[model$variables$kind != "latent", , drop = FALSE]
  list(
    mean = drop(total %*% fill("intercept")[, 1]),
    covariance = total %*% residual %*% t(total), residual = residual
  )
}

# Lines of text as the bytes of a file, which lasts as long as the caller.
text_file <- function(lines, encoding = "UTF-8", envir = parent.frame()) {
  path <- withr::local_tempfile(fileext = ".csv", .local_envir = envir)
  text <- enc2utf8(paste0(lines, "\r\n", collapse = ""))
  writeBin(iconv(text, "UTF-8", encoding, toRaw = TRUE)[[1]], path)
  path
}
