# Designs of the survey package.

is_survey_object <- function(x) {
  inherits(x, c("survey.design", "svyrep.design", "svyimputationList"))
}

has_replicates <- function(design) inherits(design, "svyrep.design")

# What multiplies each replicate's squared error in the variance.
replicate_scales <- function(design) {
  rep_len(design$scale * design$rscales, ncol(design$repweights))
}

#' Call the survey package, and make its errors the package's own
#'
#' @param code An expression.
#' @noRd
call_survey <- function(code) {
  if (!rlang::is_installed("survey")) {
    abort("{.arg design} needs the survey package; install it.")
  }
  tryCatch(code, error = function(e) {
    abort(c(
      "The survey package cannot use this {.arg design}: {conditionMessage(e)}",
      i = "Make sure that {.fn survey::svytotal} works with it. For a stratum
           with one cluster, set {.code options(survey.lonely.psu)}."
    ))
  })
}

#' One design for each data set
#'
#' @param design What the user gave.
#' @noRd
listed_designs <- function(design) {
  imputed <- inherits(design, "svyimputationList")
  designs <- if (imputed) design$designs else list(design)
  usable <- function(x) {
    inherits(x, c("survey.design2", "pps", "svyrep.design")) &&
      is.list(x) && is.data.frame(x$variables)
  }
  if (length(designs) == 0 || !all(vapply(designs, usable, TRUE))) {
    abort(c(
      "{.arg design} must come from {.fn survey::svydesign} or
       {.fn survey::svrepdesign}, with its data in memory; it is of class
       {.cls {class(design)}}.",
      i = "To name columns, use {.arg sampling.weights}, {.arg strata} and
           {.arg cluster}."
    ))
  }
  designs
}

# The data of a `design`, or a list of imputed ones; `NULL` without a design.
design_data <- function(design) {
  if (is.null(design)) {
    return(NULL)
  }
  sets <- lapply(listed_designs(design), function(x) as.data.frame(x$variables))
  if (length(sets) == 1) sets[[1]] else sets
}

# A `design` without its data, which a model holds in its own way.
bare_design <- function(design) {
  if (is.null(design)) {
    return(NULL)
  }
  design <- listed_designs(design)[[1]]
  design$variables <- data.frame(row.names = seq_len(nrow(design$variables)))
  design$call <- NULL
  class(design) <- setdiff(class(design), c("grouped_svy", "tbl_svy"))
  design
}

design_weights <- function(design) {
  weights <- call_survey(stats::weights(design, "sampling"))
  as.double(unlist(weights, use.names = FALSE))
}

# Each row's weight in each replicate, over that in the whole sample.
replicate_ratios <- function(design) {
  call_survey(stats::weights(design, "analysis")) / design_weights(design)
}

#' Take the data from the design, or check that they belong to it
#'
#' @param given Named list: the arguments of [ogive_model()] that have a value.
#' @noRd
with_design_data <- function(given) {
  if (is_survey_object(given[["data"]]) && is.null(given[["design"]])) {
    names(given)[names(given) == "data"] <- "design"
  }
  own <- design_data(given[["design"]])
  if (is.null(own) || is.null(given[["data"]])) {
    given$data <- given[["data"]] %||% own
    return(given)
  }
  first <- function(data) {
    stack <- stack_imputations(data)
    data <- check_data_frame(stack$data %||% data)
    data[seq_len(nrow(data) / max(1, stack$imputation)), , drop = FALSE]
  }
  check_same_rows(first(given$data), first(own))
  given
}

#' @param data,own Data frames: the user's, and those of the design.
#' @noRd
check_same_rows <- function(data, own) {
  if (nrow(data) != nrow(own)) {
    abort("{.arg data} has {count_of(nrow(data), 'row')} and {.arg design} has
           {nrow(own)}. Leave out {.arg data}, which the design holds.")
  }
  for (name in intersect(names(data), names(own))) {
    pair <- list(data[[name]], own[[name]])
    if (all(vapply(pair, is.numeric, TRUE) & lengths(pair) == nrow(data)) &&
      any(as.double(pair[[1]]) != as.double(pair[[2]]), na.rm = TRUE)) {
      abort(c(
        "{.arg data} and {.arg design} differ in {.val {name}}, so their rows
         may not be the same persons.",
        i = "Leave out {.arg data}, and recode with
             {.code update(design, ...)}."
      ))
    }
  }
}
