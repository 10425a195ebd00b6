# lavaan's names and arguments for rotations, read into what the core takes.

# Each rotation's criterion. A number is a multiple of Crawford and Ferguson's.
rotation_criteria <- c(
  geomin = "geomin", oblimin = "oblimin", quartimin = "oblimin",
  varimax = "cf", quartimax = "cf", orthomax = "cf", promax = "cf", cf = "cf",
  "cf-quartimax" = "cf", "cf-varimax" = "cf", "cf-equamax" = "cf",
  "cf-parsimax" = "cf", "cf-facparsim" = "cf", "bi-geomin" = "geomin",
  "bi-quartimin" = "oblimin", target = "target", pst = "target"
)

rotation_defaults <- list(
  orthogonal = FALSE, row.weights = "default", std.ov = TRUE,
  geomin.epsilon = 0.001, orthomax.gamma = 1, cf.gamma = 0, oblimin.gamma = 0,
  promax.kappa = 4, target = NULL, target.mask = NULL, rstarts = 30,
  order.lv.by = "index", reflect = TRUE
)

#' Check `rotation` and `rotation.args`
#'
#' @param rotation String, or a list of it and then its arguments.
#' @param arguments Named list.
#' @return A list of both, with every argument.
#' @noRd
check_rotation <- function(rotation, arguments) {
  if (is.list(rotation) && length(rotation) > 0) {
    arguments <- c(arguments, rotation[-1])
    rotation <- rotation[[1]]
  }
  if (rlang::is_string(rotation)) {
    rotation <- sub("^bi(geomin|quartimin)$", "bi-\\1", tolower(rotation))
    aliases <- c("crawford-ferguson" = "cf", bifactor = "bi-geomin")
    if (rotation %in% names(aliases)) rotation <- aliases[[rotation]]
  }
  check_choice(rotation, names(rotation_criteria), "rotation")
  if (length(arguments) > 0) {
    names(arguments) <- chartr("_", ".", rlang::names2(arguments))
  }
  # These steer lavaan's search, and not what it looks for.
  inert <- c(
    "algorithm", "gpa.tol", "tol", "max.iter", "warn", "verbose", "jac.init.rot"
  )
  check_named_list(
    arguments, c(names(rotation_defaults), inert), "rotation.args"
  )
  arguments <- c(
    Filter(length, arguments), rotation_defaults
  )[names(rotation_defaults)]
  for (name in c("orthogonal", "std.ov", "reflect")) {
    check_flag(arguments[[name]], name)
  }
  ranges <- list(
    geomin.epsilon = c(1e-6, 10), orthomax.gamma = c(0, 1e3),
    cf.gamma = c(0, 1),
    oblimin.gamma = c(-1e3, 0.8), promax.kappa = c(1, 20), rstarts = c(0, 1e4)
  )
  for (name in names(ranges)) {
    x <- arguments[[name]]
    ends <- ranges[[name]]
    if (!is.numeric(x) || !isTRUE(x >= ends[1] & x <= ends[2])) {
      abort("{.arg {name}} must be one number from {ends[1]} to {ends[2]}.")
    }
  }
  check_choice(
    arguments$order.lv.by, c("index", "sumofsquares", "none"), "order.lv.by"
  )
  # lavaan's later spellings.
  if (isTRUE(arguments$row.weights %in% c("cureton.mulaik", "cm"))) {
    arguments$row.weights <- "cureton-mulaik"
  }
  check_choice(
    arguments$row.weights, c("default", "none", "kaiser", "cureton-mulaik"),
    "row.weights"
  )
  list(rotation = rotation, rotation.args = arguments)
}

# Whether the rotated factors are uncorrelated.
is_orthogonal_rule <- function(options) {
  options[["rotation"]] %in% c("varimax", "quartimax", "orthomax") ||
    (options$rotation.args$orthogonal && options[["rotation"]] != "promax")
}

#' The rule by which the core rotates one block
#'
#' @param items Character vector: its indicators.
#' @param factors Integer: how many factors it has.
#' @param place Integer: its place among the `efa()` labels.
#' @noRd
rotation_rule <- function(options, items, factors, place = 1) {
  name <- options[["rotation"]]
  given <- options$rotation.args
  size <- length(items)
  promax <- name == "promax"
  criterion <- rotation_criteria[[name]]
  list(
    criterion = criterion,
    constant = switch(name,
      geomin = ,
      "bi-geomin" = given$geomin.epsilon,
      oblimin = given$oblimin.gamma,
      cf = given$cf.gamma,
      orthomax = given$orthomax.gamma / size,
      varimax = ,
      promax = ,
      "cf-varimax" = 1 / size,
      "cf-equamax" = factors / (2 * size),
      "cf-parsimax" = (factors - 1) / (size + factors - 2),
      "cf-facparsim" = 1,
      0
    ),
    orthogonal = promax || is_orthogonal_rule(options),
    general = startsWith(name, "bi-") && factors > 1,
    row_weights = sub(
      "default", if (promax) "kaiser" else "none", given$row.weights
    ),
    promax = if (promax) given$promax.kappa else 0,
    target = if (criterion == "target") read_target(
      given, items, factors, place
    )
  )
}

#' A block's target, with `NA` where any loading will do
#'
#' @param given Named list: the `rotation.args`.
#' @inheritParams rotation_rule
#' @noRd
read_target <- function(given, items, factors, place) {
  own <- function(x) {
    if (is.list(x) && !is.data.frame(x)) x <- x[place][[1]]
    if (length(x) == 0) {
      return(NULL)
    }
    x <- as.matrix(x)
    if (setequal(rownames(x), items)) x <- x[items, , drop = FALSE]
    usable <- (is.numeric(x) || is.logical(x)) && !any(is.infinite(x))
    if (usable && all(dim(x) == c(length(items), factors))) x + 0 else NA
  }
  target <- own(given[["target"]])
  mask <- own(given$target.mask)
  if (!is.matrix(target) || !(is.null(mask) || is.matrix(mask))) {
    abort(c(
      "A target rotation needs {.arg target} in {.arg rotation.args}: a matrix
       of {count_of(length(items), 'item')} by {count_of(factors, 'factor')}.",
      i = "Put {.code NA} where any loading will do, or 0 in a
           {.arg target.mask} of that size. For several blocks, give lists."
    ))
  }
  replace(target, which(mask == 0), NA)
}
