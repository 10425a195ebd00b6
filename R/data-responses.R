# The user's data, read into a matrix of responses and a vector of groups.

#' Read and check the columns that a model uses
#'
#' @param data Data frame.
#' @param ordered `NULL`, a flag, or a character vector of ordinal variables.
#' @param syntax List from `parse_syntax()`.
#' @param ignored Integer vector: rows to read as if they were empty.
#' @return A list of `variables`, `groups`, `responses`, `group`, `empty_rows`,
#'   `codes`, `dummy_codes`, `scaling` and perhaps `borrowed_codes`, as
#'   described in [ogive_model()].
#' @noRd
read_responses <- function(data, ordered, syntax, options, ignored = NULL) {
  roles <- variable_roles(syntax)
  if (any(options[["group"]] %in% roles$observed)) {
    abort("{.val {options[['group']]}} cannot be both the {.arg group} and a
           variable of the model.")
  }
  columns <- pull_columns(data, c(roles$observed, options[["group"]]))
  if (length(ignored) > 0) columns <- lapply(columns, replace, ignored, NA)
  empty <- empty_rows(columns)
  if (length(empty) == nrow(data)) {
    abort("{.arg data} has no observed value of {first_few(names(columns))}.")
  }
  grouping <- read_groups(columns, empty, options)
  check_blocks(syntax, grouping$labels)
  for (g in seq_along(syntax$blocks)) {
    own <- variable_roles(block_syntax(syntax, g))$observed
    for (name in setdiff(roles$observed, c(own, roles$exogenous))) {
      columns[[name]][grouping$group == g] <- NA
    }
  }
  columns <- Map(numbers_from_text, columns[roles$observed], roles$observed)
  if (!is.null(roles[["parts"]])) {
    ids <- read_ids(data, options$cluster, "cluster", list(empty_rows = empty))
    columns <- spread_cluster_columns(
      columns, intersect(roles$observed, roles$between),
      replace(paste(grouping$group, ids), empty, NA)
    )
  }
  typed <- typed_items(options[["itemtype"]], ordered, syntax, data)
  roles$cut <- c(roles$cut, names(typed))
  ordinal <- ordinal_names(columns, ordered, roles, data)
  is_dummy <- !vapply(columns[roles$exogenous], is.numeric, TRUE)
  dummies <- roles$exogenous[is_dummy]
  columns[ordinal] <-
    with_nominal_factors(columns[ordinal], options[["itemtype"]], typed)
  own_codes <- Map(category_codes, columns[ordinal], ordinal)
  warn_suspect_codes(own_codes)
  text <- ordinal[vapply(columns[ordinal], is.character, TRUE)]
  codes <- share_tied_codes(own_codes, tied_items(syntax), text)
  for (name in ordinal[lengths(codes) < 2]) {
    abort("{.val {name}} is constant; remove it from the model.")
  }
  announce_text_order(Filter(
    function(x) identical(x, sort_text(x)) && length(x) == 2, codes[text]
  ))
  dummy_codes <- Map(covariate_codes, columns[dummies], dummies)
  for (name in roles$observed) {
    columns[[name]] <- encode_column(
      columns[[name]], name, codes[[name]], dummy_codes[[name]]
    )
  }
  variables <- describe_variables(columns, empty, codes, roles, options)
  variables <- with_item_types(variables, options[["itemtype"]], typed)
  observed <- variables$name[variables$kind != "latent"]
  responses <- do.call(cbind, unname(columns[observed]))
  colnames(responses) <- observed
  borrowed <- borrowed_codes(codes, own_codes)
  check_variation(responses, grouping, variables, codes, borrowed, options)

  scaling <- NULL
  numeric <- setdiff(observed, ordinal)
  if (options$std.ov) {
    scaling <- group_scaling(responses[, numeric, drop = FALSE], grouping$group)
    responses[, numeric] <-
      (responses[, numeric] - scaling$center[grouping$group, ]) /
      scaling$scale[grouping$group, ]
  }
  for (name in numeric) check_resolution(responses[, name], name)
  sample <- list(
    variables = variables, groups = grouping$labels, responses = responses,
    group = grouping$group, empty_rows = empty, codes = codes,
    dummy_codes = dummy_codes, scaling = scaling
  )
  sample$responses <- fill_empty_rows(sample)
  sample$borrowed_codes <- borrowed
  sample
}

#' The rows in which none of a model's columns has a value
#'
#' Spreadsheets often end in such rows. They keep their place, so that output
#' lines up with the data, but need no group and no covariates.
#'
#' @param columns List of vectors.
#' @noRd
empty_rows <- function(columns) {
  which(Reduce(function(empty, x) empty & is.na(x), columns, TRUE))
}

#' Give empty rows the mean covariates of the first group, to which they belong
#'
#' @param sample List of `variables`, `responses` and `empty_rows`.
#' @param fitted List with the `responses` and `group` of the fitted persons.
#' @return `sample$responses`.
#' @noRd
fill_empty_rows <- function(sample, fitted = sample) {
  x <- covariate_columns(sample)
  rows <- sample$empty_rows
  if (length(x) == 0 || length(rows) == 0) {
    return(sample$responses)
  }
  means <- colMeans(
    fitted$responses[fitted$group == 1L, x, drop = FALSE],
    na.rm = TRUE
  )
  sample$responses[rows, x] <- rep(means, each = length(rows))
  sample$responses
}

#' The variables to treat as ordinal
#'
#' @param columns Named list of vectors from `plain_column()`.
#' @inheritParams read_responses
#' @param roles List from `variable_roles()`.
#' @return A character vector, in the model's order.
#' @noRd
ordinal_names <- function(columns, ordered, roles, data) {
  endogenous <- setdiff(roles$observed, roles$exogenous)
  if (rlang::is_bool(ordered)) {
    ordered <- if (ordered) endogenous
  }
  ordered <- check_text_option(ordered, "ordered")
  # The model's own name for a column, in place of its altered header.
  places <- find_columns(data, ordered)
  known <- match(places, find_columns(data, roles$observed))
  ordered[!is.na(known)] <- roles$observed[known[!is.na(known)]]
  unknown <- ordered[is.na(places)]
  if (length(unknown) > 0) {
    abort(c(
      "{.val {unknown[1]}} in {.arg ordered} is not a column of {.arg data}.",
      suggest(unknown[1], column_headers(data))
    ))
  }
  if (any(ordered %in% roles$exogenous)) {
    inform("Covariates enter as numbers, even when {.arg ordered} names them:
            {first_few(intersect(ordered, roles$exogenous))}.")
  }
  Filter(function(name) {
    x <- columns[[name]]
    name %in% c(ordered, roles$cut) || is.ordered(x) ||
      (!is.numeric(x) && nlevels(x) <= 2)
  }, endogenous)
}

#' Turn a column into numbers
#'
#' @param x Vector from `plain_column()`.
#' @param codes Vector: an ordinal item's codes, which become 1 to K, or `NULL`.
#' @param dummy_codes Vector: a binary covariate's codes, which become 0 and 1,
#'   or `NULL`.
#' @noRd
encode_column <- function(x, name, codes, dummy_codes) {
  if (!is.null(codes)) {
    return(as.double(code_places(x, codes)))
  }
  if (!is.null(dummy_codes)) {
    return(match(x, dummy_codes) - 1)
  }
  if (!is.numeric(x)) {
    abort(c(
      "{.val {name}} is a factor whose levels have no order.",
      i = "If they are in order, name it in {.arg ordered} or make it an ordered
           factor. If they are quantities, use
           {.code as.numeric(as.character(x))}."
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
#' @param empty Integer vector from `empty_rows()`.
#' @param codes Named list: the codes of the ordinal items.
#' @inheritParams ordinal_names
#' @return A data frame of `name`, `kind` and `categories`.
#' @noRd
describe_variables <- function(columns, empty, codes, roles, options) {
  conditioned <- if (options$fixed.x) {
    setdiff(roles$exogenous, covariates_beside_parts(roles))
  }
  incomplete <- Filter(x = conditioned, function(name) {
    sum(is.na(columns[[name]])) > length(empty)
  })
  if (length(incomplete) > 0) {
    inform(c(
      "Covariates have missing values: {first_few(incomplete)}.",
      i = "To keep every row, all covariates are modelled as jointly normal, as
           with {.code fixed.x = FALSE}."
    ))
    level <- function(names) names %in% roles$between
    conditioned <- conditioned[!level(conditioned) %in% level(incomplete)]
  }
  # A random slope needs its covariate's values, and so does a scale.
  needed <- c(stats::na.omit(roles$parts$source), roles$scaling)
  sloped <- Filter(x = needed, function(name) {
    sum(is.na(columns[[name]])) == length(empty)
  })
  conditioned <- intersect(roles$exogenous, c(conditioned, sloped))
  kinds <- list(
    continuous = setdiff(roles$observed, c(names(codes), conditioned)),
    ordinal = names(codes), covariate = conditioned, latent = roles$latent
  )
  variables <- data.frame(
    name = unlist(kinds, use.names = FALSE),
    kind = rep(names(kinds), lengths(kinds)), categories = 0L
  )
  variables$categories[variables$kind == "ordinal"] <- lengths(codes)
  with_levels(variables, roles)
}

#' Stop at variables that do not vary in a group, and warn of empty categories
#'
#' @param responses Double matrix.
#' @param grouping List from `read_groups()`.
#' @param codes Named list: the codes of the ordinal items.
#' @param borrowed List from `borrowed_codes()`.
#' @noRd
check_variation <- function(responses, grouping, variables, codes, borrowed,
                            options) {
  items <- variables$name[variables$kind != "covariate"]
  empty <- character()
  members <- split(seq_along(grouping$group), grouping$group)
  for (g in seq_along(members)) {
    label <- grouping$labels[g]
    where <- if (label == "") "" else sprintf(" in group \"%s\"", label)
    for (name in colnames(responses)) {
      x <- responses[members[[g]], name]
      # A group need not have seen every item.
      if (name %in% items && all(is.na(x)) && !all(is.na(responses[, name]))) {
        next
      }
      check_spread(x, name, where, options$allow_constant)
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
           Merge them with a neighbour if that is not wanted.",
      i = if (length(borrowed) > 0) {
        "Items whose thresholds are tied share their categories, which adds
         {first_few(list_codes(borrowed))}."
      }
    ))
  }
}

#' Stop if one group's values of a variable are all missing or all equal
#'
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

#' Stop at a variable whose spread would be lost in rounding error
#'
#' @param x Double vector with an observed value.
#' @noRd
check_resolution <- function(x, name) {
  ends <- range(x, na.rm = TRUE)
  if (diff(ends) > 0 && diff(ends) < 1e-8 * max(abs(ends), 10)) {
    abort(c(
      "{.val {name}} varies by {signif(diff(ends), 3)} around
       {signif(ends[1], 3)}, which is too little to compute with.",
      i = "Subtract its mean and rescale it, or set {.code std.ov = TRUE}."
    ))
  }
}

#' Each group's means and standard deviations, for `std.ov`
#'
#' @param x Double matrix.
#' @return A list of two groups-by-variables matrices, `center` and `scale`.
#' @noRd
group_scaling <- function(x, group) {
  counts <- rowsum(1 - is.na(x), group)
  center <- rowsum(x, group, na.rm = TRUE) / pmax(counts, 1)
  squares <- rowsum((x - center[group, , drop = FALSE])^2, group, na.rm = TRUE)
  scale <- sqrt(squares / pmax(counts - 1, 1))
  list(center = center, scale = replace(scale, scale == 0, 1))
}
