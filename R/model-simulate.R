#' Simulate responses from a model
#'
#' Draws data from lavaan syntax, with normal disturbances. Loadings and
#' variances that are given no value are 1; regressions, covariances and
#' intercepts are 0. The products and `~sd~` terms of [ogive_moderation] are
#' allowed.
#'
#' @section Item types:
#' An item with an `itemtype` comes back as categories from 1 up, by the models
#' of [ogive_items]. It has one more category than its last threshold's number,
#' as in `x | -1*t1 + 1*t2`, and at least two. A threshold that is given no
#' value is 0, `guess` is 0, `upper` is 1, and a nominal item's scores rise
#' evenly to 1.
#'
#' @param model Character vector: the model, in lavaan syntax, with values as
#'   modifiers (`0.7*x2`, or `c(0.7, 0.5)*x2` for two groups). Thresholds need
#'   an `itemtype`; or cut the result with [ordinalize()].
#' @param n Integer vector: the number of persons in each group. Its names, if
#'   any, label the groups.
#' @param cluster_size Integer vector, for a model with `level:` blocks: the
#'   clusters' sizes, which are recycled until each group has its persons. The
#'   data then have a column `cluster`.
#' @param seed Integer, or `NULL` to use R's random number stream. A seed leaves
#'   that stream as it was.
#' @param selection A function for an informative sample. It takes a data frame
#'   of the population's observed and latent variables, and gives each row's
#'   probability of being sampled. See [ogive_surveys].
#' @param itemtype Character vector, named by item; or one string for all
#'   indicators, and all else that has thresholds. See "Item types".
#' @return A data frame with a column for each observed variable and, if there
#'   are several groups, the character column `group`. With `selection`,
#'   `weight` is the inverse of each person's probability.
#' @examples
#' model <- "
#'   f =~ x1 + 0.8*x2 + 1.2*x3
#'   f ~ 0.5*age
#' "
#' head(simulate_sem(model, n = 100, seed = 1))
#'
#' items <- c(model, "x1 | 0.2*guess; x2 | -1*t1 + 1*t2; x2 ~ 0.3*f:age")
#' types <- c(x1 = "3PL", x2 = "gpcm")
#' head(simulate_sem(items, 100, seed = 1, itemtype = types))
#' @export
simulate_sem <- function(model, n, seed = NULL, selection = NULL,
                         cluster_size = NULL, itemtype = NULL) {
  if (missing(n) || !are_whole_numbers(n, lowest = 1)) {
    abort("{.arg n} must be a positive whole number, or one for each group.")
  }
  syntax <- parse_syntax(model)
  roles <- variable_roles(syntax)
  check_blocks(syntax, character(length(n)))
  types <- simulated_types(check_itemtype(itemtype), syntax, roles)
  cluster <- simulated_clusters(n, cluster_size, !is.null(syntax[["parts"]]))
  columns <- c(if (length(n) > 1) "group", if (!is.null(cluster)) "cluster")
  for (name in intersect(columns, roles$observed)) {
    abort("Rename the variable {.val {name}}: that column holds the {name}s.")
  }
  check_selection(selection, roles$observed)
  if (!is.null(cluster) && !is.null(selection)) {
    abort("{.arg selection} samples persons one by one, and not in clusters.
           Simulate more clusters, and sample those.")
  }
  check_limit("groups", length(n))
  size <- length(roles$observed) + length(roles$latent)
  check_host_memory(
    prod(24, size, sum(as.double(n))), "The simulation", "Lower `n`."
  )
  population <- population_model(syntax, roles, length(n), types)
  values <- with_optional_seed(seed, lapply(seq_along(n), function(g) {
    own <- cluster[rep(seq_along(n), n * !is.null(cluster)) == g]
    draw <- function(n) simulate_items(population, g, n, own)
    if (is.null(selection)) {
      return(draw(n[[g]]))
    }
    select_persons(draw, n[[g]], population$variables$name, selection)
  }))
  values <- as.data.frame(do.call(rbind, values))
  data <- stats::setNames(values[seq_along(roles$observed)], roles$observed)
  if (!is.null(selection)) data$weight <- values[[ncol(values)]]
  data <- data[!grepl(":", names(data), fixed = TRUE)]
  data$cluster <- cluster %||% data[["cluster"]]
  if (length(n) > 1) {
    labels <- rlang::names2(n)
    data$group <- rep(ifelse(labels == "", seq_along(n), labels), n)
    data$group <- as.character(data$group)
  }
  data
}

#' The `table` of a population, with a value in every row, and its `variables`
#'
#' @param syntax List from `parse_syntax()`.
#' @param roles List from `variable_roles()`.
#' @param types Character vector from `simulated_types()`.
#' @noRd
population_model <- function(syntax, roles, n_groups, types) {
  counts <- c(length(roles$observed), length(roles$latent))
  variables <- data.frame(
    name = c(roles$observed, roles$latent),
    kind = rep(c("continuous", "latent"), counts), categories = 0L
  )
  variables <- with_levels(variables, roles)
  variables <- with_simulated_types(variables, syntax, types)
  options <- list(
    std.lv = FALSE, orthogonal = FALSE, orthogonal.x = FALSE,
    orthogonal.y = FALSE, int.ov.free = TRUE, int.lv.free = TRUE,
    auto.fix.first = FALSE, auto.fix.single = FALSE, auto.var = TRUE,
    auto.cov.lv.x = FALSE, auto.cov.y = FALSE
  )
  table <- parameter_table(syntax, roles, variables, n_groups, options)
  table$fixed <- ifelse(is.na(table$fixed), table$start, table$fixed)
  table <- tie_parameters(table, syntax, roles, options)
  open <- solve_constraints(table, read_constraints(table, syntax, options))
  if (length(open$text) > 0) {
    abort("The values in {.code {open$text[1]}} are not settled; give them with
           {.fn start}, or leave the constraint out.")
  }
  unstated <- as.double(table$op == "=~" | is_variance(table))
  unstated[table$rhs == "upper" & table$kind == "asymptote"] <- 1
  score <- table$kind == "score"
  unstated[score] <- (table$col / (variables$categories[table$row] - 1))[score]
  table$value <- ifelse(is.na(table$fixed), unstated, table$fixed)
  check_population(table, variables)
  list(table = table, variables = variables, groups = seq_len(n_groups))
}

#' All variables of one group's `n` persons, in the columns of a matrix
#'
#' A logistic item is its linear predictor, and a probit one its latent
#' response.
#'
#' @param cluster Integer vector: their clusters, or `NULL`.
#' @noRd
simulate_group <- function(population, group, n, cluster = NULL) {
  table <- population$table[population$table$group == group, ]
  variables <- population$variables
  sources <- union(
    table$col[table$kind == "path"],
    which(variables$name %in% variables$part_of[!is_item_part(variables)])
  )
  moments <- implied_moments(
    linear_population(population), group, c("residual", "intercepts", "total"),
    columns = sources, covariates = covariate_moments(matrix(0, 1, 0)),
    whole = FALSE
  )()
  check_solvable(moments$total)
  covariance <- moments$residual
  own <- matrix(stats::rnorm(nrow(covariance) * n), ncol = n)
  for (rows in covariance_components(table, table$value != 0)) {
    members <- sort(union(table$row[rows], table$col[rows]))
    correlation <- stats::cov2cor(covariance[members, members])
    if (min(eigen(correlation, TRUE, only.values = TRUE)$values) < -1e-10) {
      abort("No distribution has the covariances {first_few(table$name[rows])};
             make them smaller, or the variances larger.")
    }
    own[members, ] <- symmetric_root(correlation) %*% own[members, ]
  }
  own <- moments$intercepts +
    sqrt(diag(covariance)) * (!is_logistic(variables)) * own
  second <- variable_levels(population$variables) == 2
  if (any(second)) own[second, ] <- own[second, match(cluster, cluster)]
  own <- multiply_sources(own, population$variables$name, table)
  if (any(table$value[table$kind %in% moderating_kinds] != 0)) {
    equations <- person_equations(population, group)()
    own <- own + (own - moments$intercepts) * (t(equations$spread(t(own))) - 1)
    return(unname(equations$solve(t(own))))
  }
  passed_on <- moments$total %*% own[sources, , drop = FALSE]
  own[sources, ] <- 0
  unname(t(add_random_parts(
    own + passed_on,
    function(at) moments$total[, match(at, sources), drop = FALSE],
    population$variables
  )))
}

# A `population` without its moderation, whose items are all continuous.
linear_population <- function(population) {
  table <- population$table
  population$table <-
    table[table$op != "|" & !table$kind %in% moderating_kinds, ]
  variables <- population$variables
  variables$kind[variables$kind == "ordinal"] <- "continuous"
  variables$categories <- 0L
  variables$itemtype <- NULL
  population$variables <- variables
  population
}

#' Make each product such as `x:z` that of its parts
#'
#' @param own Numeric matrix: the variables' disturbances by persons.
#' @noRd
multiply_sources <- function(own, names, table) {
  predicted <- table$row[table$kind %in% c("path", moderating_kinds)]
  sources <- setdiff(names, c(names[predicted], table$lhs[table$op == "|"]))
  for (i in grep(":", names, fixed = TRUE)) {
    parts <- term_parts(names[i])[[1]]
    if (!all(parts %in% setdiff(sources, table$lhs[table$op == "=~"]))) {
      abort("{.fn simulate_sem} can make {.code {names[i]}} only from observed
             variables that are in the model and that nothing predicts.")
    }
    own[i, ] <- apply(own[match(parts, names), , drop = FALSE], 2, prod)
  }
  own
}

#' Each simulated person's cluster
#'
#' @inheritParams simulate_sem
#' @param two_level Logical: has the model `level:` blocks?
#' @return An integer vector, or `NULL`.
#' @noRd
simulated_clusters <- function(n, cluster_size, two_level) {
  if (is.null(cluster_size) == two_level) {
    abort("{.arg cluster_size} and {.code level:} blocks need each other.")
  }
  if (!two_level) {
    return(NULL)
  }
  if (!are_whole_numbers(cluster_size, lowest = 1)) {
    abort("{.arg cluster_size} must hold positive whole numbers.")
  }
  check_host_memory(32 * sum(as.double(n)), "The simulation", "Lower `n`.")
  cumsum(unlist(use.names = FALSE, lapply(n, function(persons) {
    ends <- cumsum(as.double(rep_len(cluster_size, persons)))
    (seq_len(persons) - 1) %in% c(0, ends)
  })))
}
