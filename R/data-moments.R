# Data that are given as covariances and means. A normal likelihood depends on
# nothing else, so rows with exactly those moments stand in for the persons.

#' Check `sample.cov`, `sample.mean` and `sample.nobs`
#'
#' @param given Named list: those arguments, and any `group.label`.
#' @return Those three, each as a list by group, named by the groups' labels.
#' @noRd
check_moments <- function(given) {
  by_group <- function(x) if (is.list(x) && !is.data.frame(x)) x else list(x)
  covariances <- lapply(by_group(given$sample.cov), check_covariances)
  groups <- length(covariances)
  sizes <- unlist(given$sample.nobs)
  if (groups == 0 || !are_whole_numbers(sizes, 1) || length(sizes) != groups) {
    abort("{.arg sample.nobs} must give the number of persons behind each matrix
           in {.arg sample.cov}.")
  }
  labels <- moment_labels(covariances, given[["group.label"]])
  means <- if (!is.null(given$sample.mean)) by_group(given$sample.mean)
  if (!length(means) %in% c(0, groups)) {
    abort("{.arg sample.mean} must have a vector for each matrix in
           {.arg sample.cov}.")
  }
  list(
    sample.cov = stats::setNames(covariances, labels),
    sample.mean = if (!is.null(means)) Map(check_means, means, covariances),
    sample.nobs = unname(sizes)
  )
}

#' The groups' labels: the matrices' names, or else those given, or numbers
#'
#' @param covariances List of matrices.
#' @param labels The argument `group.label`.
#' @noRd
moment_labels <- function(covariances, labels) {
  if (rlang::is_dictionaryish(covariances)) {
    names(covariances)
  } else if (is.atomic(labels) && length(labels) == length(covariances)) {
    as.character(labels)
  } else {
    paste("Group", seq_along(covariances))
  }
}

check_covariances <- function(x) {
  if (is.data.frame(x)) x <- as.matrix(x)
  names <- colnames(x) %||% rownames(x)
  if (!is.matrix(x) || !is.numeric(x) || nrow(x) != ncol(x) || is.null(names)) {
    abort("{.arg sample.cov} must be a square numeric matrix with the variables'
           names, or a list of those, one for each group.")
  }
  if (setequal(rownames(x), names)) x <- x[match(names, rownames(x)), ]
  names <- plain_text(names, "sample.cov")
  if (anyNA(names) || anyDuplicated(names) > 0) {
    abort("Each variable of {.arg sample.cov} needs a name of its own.")
  }
  both_triangles(matrix(x, length(names), dimnames = list(names, names)))
}

# A whole covariance matrix from `x`, which may be one triangle as in a paper.
both_triangles <- function(x) {
  if (all(x[upper.tri(x)] %in% c(0, NA))) x[upper.tri(x)] <- t(x)[upper.tri(x)]
  if (all(x[lower.tri(x)] %in% c(0, NA))) x[lower.tri(x)] <- t(x)[lower.tri(x)]
  if (!all(is.finite(x)) || !isSymmetric(x, tol = 1e-8)) {
    abort("{.arg sample.cov} must be finite and symmetric; look for a typing
           error, or give one triangle only.")
  }
  x
}

#' @param x One group's element of `sample.mean`.
#' @param covariances Its matrix from `check_covariances()`.
#' @noRd
check_means <- function(x, covariances) {
  names <- colnames(covariances)
  if (is.list(x)) x <- unlist(x)
  x <- drop(unclass(x))
  if (all(names %in% names(x))) x <- x[names]
  if (!is.numeric(x) || length(x) != length(names) || !all(is.finite(x)) ||
    !all(names(x) %in% names)) {
    abort("{.arg sample.mean} must have a number for each variable of
           {.arg sample.cov}, in its order or by its names.")
  }
  stats::setNames(as.double(x), names)
}

#' Rows whose means and covariances are exactly those given
#'
#' @param moments List from `check_moments()`.
#' @param names Character vector: the variables that are needed.
#' @param group String: the column for the groups, if there are several.
#' @return A data frame.
#' @noRd
moment_data <- function(moments, names, group) {
  sizes <- moments$sample.nobs
  check_host_memory(
    32 * sum(as.double(sizes)) * length(names), "The sample",
    "Check `sample.nobs`."
  )
  rows <- lapply(seq_along(sizes), function(g) {
    root <- covariance_root(moments$sample.cov[[g]], names, sizes[g])
    noise <- with_optional_seed(g, stats::rnorm(sizes[g] * length(names)))
    basis <- qr.Q(qr(scale(matrix(noise, sizes[g]), scale = FALSE)))
    means <- moments$sample.mean[[g]][names] %||% 0
    t(means + sqrt(sizes[g] - 1) * crossprod(root, t(basis)))
  })
  data <- stats::setNames(as.data.frame(do.call(rbind, rows)), names)
  data[group] <- rep(names(moments$sample.cov), sizes)
  data
}

#' The Cholesky factor of some variables' covariances
#'
#' @param size Integer: the persons behind them.
#' @noRd
covariance_root <- function(covariances, names, size) {
  for (name in setdiff(names, colnames(covariances))) {
    abort(c(
      "{.val {name}} is not a variable of {.arg sample.cov}.",
      suggest(name, colnames(covariances))
    ))
  }
  if (size <= length(names)) {
    abort("{.arg sample.nobs} is {size}, too few for a covariance matrix of
           {length(names)} variables.")
  }
  tryCatch(chol(covariances[names, names, drop = FALSE]), error = function(e) {
    abort("{.arg sample.cov} is not positive definite; look for a typing error,
           or a variable that is the sum of others.")
  })
}

#' Stop unless a model's rows are those of real persons, each once
#'
#' @param what String: the function that needs them.
#' @param remedy String: what else can be done, as a sentence.
#' @noRd
check_real_persons <- function(model, what, remedy = NULL) {
  if (!is.null(model[["moments"]])) {
    abort(class = "ogive_no_persons", c(
      "{.fn {what}} needs the persons' answers, and the model has only
       {.arg sample.cov}.",
      i = "Fit it to {.arg data}. {remedy}"
    ))
  }
  check_one_data_set(model, what, remedy)
}
