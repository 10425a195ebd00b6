# The user's data, read into a matrix of responses and a vector of groups.

#' Read and check the columns that a model uses
#'
#' @param data Data frame or matrix.
#' @param ordered `NULL`, a flag, or a character vector of ordinal variables.
#' @param roles List from `variable_roles()`.
#' @param options Named list of model options.
#' @return A list of `variables`, `groups`, `responses`, `group`, `codes`,
#'   `dummy_codes` and `scaling`, as described in [ogive_model()].
#' @noRd
read_responses <- function(data, ordered, roles, options) {
  data <- check_data_frame(data)
  grouping <- read_groups(data, roles, options)
  columns <- pull_columns(data, roles$observed)
  ordinal <- ordinal_names(columns, ordered, roles, names(data))
  is_dummy <- !vapply(columns[roles$exogenous], is.numeric, TRUE)
  dummies <- roles$exogenous[is_dummy]
  codes <- Map(category_codes, columns[ordinal], ordinal)
  warn_suspect_codes(codes)
  dummy_codes <- Map(covariate_codes, columns[dummies], dummies)
  for (name in roles$observed) {
    columns[[name]] <- encode_column(
      columns[[name]], name, codes[[name]], dummy_codes[[name]]
    )
  }
  variables <- describe_variables(columns, codes, roles, options)
  observed <- variables$name[variables$kind != "latent"]
  responses <- do.call(cbind, unname(columns[observed]))
  colnames(responses) <- observed
  check_variation(responses, grouping, codes, options$allow_constant)

  scaling <- NULL
  if (options$std.ov) {
    numeric <- setdiff(observed, ordinal)
    scaling <- group_scaling(responses[, numeric, drop = FALSE], grouping$group)
    responses[, numeric] <-
      (responses[, numeric] - scaling$center[grouping$group, ]) /
      scaling$scale[grouping$group, ]
  }
  list(
    variables = variables, groups = grouping$labels, responses = responses,
    group = grouping$group, codes = codes, dummy_codes = dummy_codes,
    scaling = scaling
  )
}

#' Check that data are a table with rows
#'
#' @param data What the user gave.
#' @param arg String: the argument's name.
#' @return A data frame.
#' @noRd
check_data_frame <- function(data, arg = "data") {
  if (is.matrix(data) && !is.null(colnames(data))) {
    data <- as.data.frame(data)
  }
  if (!is.data.frame(data)) {
    abort("{.arg {arg}} must be a data frame, or a matrix with column names.")
  }
  if (nrow(data) == 0) {
    abort("{.arg {arg}} has no rows.")
  }
  data
}

#' Take named columns from the data, with their missing values as `NA`
#'
#' @param data Data frame.
#' @param names Character vector.
#' @param arg String: the data's argument.
#' @return A named list of vectors from `plain_column()`.
#' @noRd
pull_columns <- function(data, names, arg = "data") {
  absent <- setdiff(names, names(data))
  if (length(absent) > 0) {
    abort(c(
      "{.val {absent[1]}} is not a column of {.arg {arg}}.",
      suggest(absent[1], names(data)),
      i = if (length(absent) > 1) "Also absent: {first_few(absent[-1])}."
    ))
  }
  repeated <- intersect(names, names(data)[duplicated(names(data))])
  if (length(repeated) > 0) {
    abort("{.arg {arg}} has several columns called {.val {repeated[1]}};
           rename all but one.")
  }
  Map(plain_column, as.list(data)[names], names)
}

#' Reduce a column to numbers, logicals, text or a factor
#'
#' Blank text and the missing values that SPSS files declare become `NA`. The
#' other labelled codes of a labelled column are kept as the attribute
#' `declared`.
#'
#' @param x Vector: a column of the data.
#' @param name String: its name.
#' @return A vector.
#' @noRd
plain_column <- function(x, name) {
  if (is.factor(x)) {
    levels <- clean_text(levels(x))
    return(factor(levels[x], unique(levels), ordered = is.ordered(x)))
  }
  labelled <- inherits(x, c("haven_labelled", "labelled"))
  values <- if (labelled) unclass(x) else x
  readable <- is.numeric(values) || is.logical(values) || is.character(values)
  if (!readable || NCOL(values) != 1) {
    abort("The column {.val {name}} is of class {.cls {class(x)}}; convert it
           to numbers or a factor.")
  }
  values <- as.vector(values)
  if (is.character(values)) {
    values <- clean_text(values)
  }
  if (labelled) {
    values[is_declared_missing(values, x)] <- NA
    labels <- unname(attr(x, "labels", exact = TRUE))
    attr(values, "declared") <-
      labels[!is.na(labels) & !is_declared_missing(labels, x)]
  }
  values
}

#' Make blank text missing, and read text in a wrong encoding as Latin-1
#'
#' @param x Character vector.
#' @return A character vector.
#' @noRd
clean_text <- function(x) {
  invalid <- !validEnc(x)
  x[invalid] <- iconv(x[invalid], "latin1", "UTF-8")
  replace(x, trimws(x) == "", NA)
}

#' Which values a labelled column declares to be missing
#'
#' @param values Vector.
#' @param column The labelled column.
#' @return A logical vector.
#' @noRd
is_declared_missing <- function(values, column) {
  declared <- values %in% attr(column, "na_values")
  range <- attr(column, "na_range")
  if (is.null(range)) {
    return(declared)
  }
  declared | (!is.na(values) & values >= range[1] & values <= range[2])
}

#' Assign each row to a group; groups are in order of appearance, as in lavaan
#'
#' @inheritParams read_responses
#' @return A list: the integer vector `group` and the character vector `labels`.
#' @noRd
read_groups <- function(data, roles, options) {
  name <- options[["group"]]
  if (length(name) == 0) {
    return(list(group = rep(1L, nrow(data)), labels = ""))
  }
  if (name %in% roles$observed) {
    abort("{.val {name}} cannot be both the {.arg group} and a variable of the
           model.")
  }
  values <- pull_columns(data, name)[[1]]
  if (anyNA(values)) {
    abort("The group {.val {name}} is missing in {sum(is.na(values))} row{?s};
           remove {?it/them} or give {?it/them} a group.")
  }
  values <- as.character(values)
  labels <- unique(values)
  if (length(options$group.label) > 0) {
    chosen <- as.character(options$group.label)
    if (!setequal(chosen, labels) || anyDuplicated(chosen) > 0) {
      abort(c(
        "{.arg group.label} must list each group once: {first_few(labels)}.",
        i = "To leave a group out, remove its rows from {.arg data}."
      ))
    }
    labels <- chosen
  }
  list(group = match(values, labels), labels = labels)
}

#' The variables to treat as ordinal
#'
#' @param columns Named list of vectors from `plain_column()`.
#' @inheritParams read_responses
#' @param available Character vector: all column names of the data.
#' @return A character vector, in the model's order.
#' @noRd
ordinal_names <- function(columns, ordered, roles, available) {
  endogenous <- setdiff(roles$observed, roles$exogenous)
  if (rlang::is_bool(ordered)) {
    ordered <- if (ordered) endogenous
  }
  ordered <- check_text_option(ordered, "ordered")
  unknown <- setdiff(ordered, available)
  if (length(unknown) > 0) {
    abort(c(
      "{.val {unknown[1]}} in {.arg ordered} is not a column of {.arg data}.",
      suggest(unknown[1], available)
    ))
  }
  if (any(ordered %in% roles$exogenous)) {
    inform("Covariates enter as numbers, even when {.arg ordered} names them:
            {first_few(intersect(ordered, roles$exogenous))}.")
  }
  Filter(function(name) {
    x <- columns[[name]]
    name %in% ordered || is.ordered(x) || (!is.numeric(x) && nlevels(x) <= 2)
  }, endogenous)
}

#' Turn a column into numbers
#'
#' @param x Vector from `plain_column()`.
#' @param name String: its name.
#' @param codes Vector: an ordinal item's codes, which become 1 to K, or `NULL`.
#' @param dummy_codes Vector: a binary covariate's codes, which become 0 and 1,
#'   or `NULL`.
#' @return A double vector.
#' @noRd
encode_column <- function(x, name, codes, dummy_codes) {
  if (!is.null(codes)) {
    return(as.double(match(x, codes)))
  }
  if (!is.null(dummy_codes)) {
    return(match(x, dummy_codes) - 1)
  }
  if (!is.numeric(x)) {
    abort(c(
      "{.val {name}} is a factor whose levels have no order.",
      i = "If they are in order, name it in {.arg ordered} or make it an ordered
           factor."
    ))
  }
  if (any(abs(x) > 1e100, na.rm = TRUE)) {
    abort("{.val {name}} has infinite or enormous values; set them to
           {.code NA} or rescale it.")
  }
  replace(as.double(x), is.na(x), NA_real_)
}

#' List the variables by kind
#'
#' @param columns Named list of double vectors.
#' @param codes Named list: the codes of the ordinal items.
#' @inheritParams read_responses
#' @return A data frame of `name`, `kind` and `categories`.
#' @noRd
describe_variables <- function(columns, codes, roles, options) {
  conditioned <- if (options$fixed.x) roles$exogenous
  incomplete <- Filter(function(name) anyNA(columns[[name]]), conditioned)
  if (length(incomplete) > 0) {
    inform(c(
      "Covariates have missing values: {first_few(incomplete)}.",
      i = "To keep every row, all covariates are modelled as jointly normal, as
           with {.code fixed.x = FALSE}."
    ))
    conditioned <- NULL
  }
  kinds <- list(
    continuous = setdiff(roles$observed, c(names(codes), conditioned)),
    ordinal = names(codes), covariate = conditioned, latent = roles$latent
  )
  variables <- data.frame(
    name = unlist(kinds, use.names = FALSE),
    kind = rep(names(kinds), lengths(kinds)), categories = 0L
  )
  variables$categories[variables$kind == "ordinal"] <- lengths(codes)
  variables
}

#' Stop at variables that do not vary in a group, and warn of empty categories
#'
#' @param responses Double matrix.
#' @param grouping List from `read_groups()`.
#' @param codes Named list: the codes of the ordinal items.
#' @param allow_constant Flag: whether a variable may have one value only.
#' @noRd
check_variation <- function(responses, grouping, codes, allow_constant) {
  empty <- character()
  members <- split(seq_along(grouping$group), grouping$group)
  for (g in seq_along(members)) {
    label <- grouping$labels[g]
    where <- if (label == "") "" else sprintf(" in group \"%s\"", label)
    for (name in colnames(responses)) {
      x <- responses[members[[g]], name]
      check_spread(x, name, where, allow_constant)
      levels <- codes[[name]]
      if (!is.null(levels)) {
        unused <- levels[tabulate(x, length(levels)) == 0]
        empty <- c(empty, sprintf("%s = %s%s", name, unused, where))
      }
    }
  }
  if (length(empty) > 0) {
    warn(class = "ogive_empty_category", c(
      "Nobody chose some categories: {first_few(empty)}.",
      i = "They are kept, and the thresholds beside them rest on the prior.
           Merge them with a neighbour if that is not wanted."
    ))
  }
}

#' Stop if one group's values of a variable are all missing or all equal
#'
#' @param x Double vector.
#' @param name String: the variable.
#' @param where String: the group, as the end of a phrase.
#' @param allow_constant Flag: whether one value is enough.
#' @noRd
check_spread <- function(x, name, where, allow_constant) {
  if (all(is.na(x))) {
    abort("{.val {name}} has no observed value{where}; remove it from the
           model.")
  }
  if (!allow_constant && min(x, na.rm = TRUE) == max(x, na.rm = TRUE)) {
    abort(c(
      "{.val {name}} is constant{where}.",
      i = "Remove it from the model, or set {.code allow_constant = TRUE} to
           leave its parameters to the prior."
    ))
  }
}

#' Each group's means and standard deviations, for `std.ov`
#'
#' @param x Double matrix.
#' @param group Integer vector.
#' @return A list of two groups-by-variables matrices, `center` and `scale`.
#' @noRd
group_scaling <- function(x, group) {
  counts <- rowsum(1 - is.na(x), group)
  center <- rowsum(x, group, na.rm = TRUE) / counts
  squares <- rowsum((x - center[group, , drop = FALSE])^2, group, na.rm = TRUE)
  scale <- sqrt(squares / pmax(counts - 1, 1))
  list(center = center, scale = replace(scale, scale == 0, 1))
}
