# The data of a two-level model: what is observed for clusters, and how it goes
# to the core.

#' Check the columns of level 2, and give each person their cluster's value
#'
#' @param columns Named list of vectors: the model's observed variables.
#' @param names Character vector: those of level 2.
#' @param key Vector that tells the clusters apart, and is `NA` in empty rows.
#' @noRd
spread_cluster_columns <- function(columns, names, key) {
  for (name in names) {
    x <- columns[[name]]
    known <- which(!is.na(x) & !is.na(key))
    first <- known[match(key, key[known])]
    plain <- if (is.double(x)) signif(x, 10) else x
    clash <- which(plain != plain[first])[1]
    if (!is.na(clash)) {
      abort(c(
        "{.val {name}} is named at level 2 only, but varies inside a cluster:
         rows {first[clash]} and {clash} differ.",
        i = "Correct the data, use the clusters' means, or name it under
             {.code level: 1} too."
      ))
    }
    columns[[name]] <- x[first]
  }
  columns
}

#' The covariates that are modelled because a predictor beside them is split
#'
#' A predictor's two parts are latent, and covary with their levels' others.
#'
#' @param roles List from `variable_roles()`.
#' @noRd
covariates_beside_parts <- function(roles) {
  second <- roles$exogenous %in% roles$between
  split <- any(roles$exogenous %in% roles$parts$target)
  roles$exogenous[ifelse(second, length(roles$predicting) > 0, split)]
}

#' Stop unless the data can tell the levels apart, and feed the random slopes
#'
#' @param sample List from `read_responses()`, with its clusters.
#' @noRd
check_level_data <- function(sample) {
  variables <- sample$variables
  sloped <- stats::na.omit(variables$slope_on)
  check_limit(
    "effects", length(item_columns(sample)) * (1 + length(unique(sloped)))
  )
  for (name in setdiff(sloped, variables$name[variables$kind == "covariate"])) {
    abort(c(
      "{.val {name}} has a random slope, so every person needs a value of it.",
      i = "Remove the rows that have none
           ({first_few(which(is.na(sample$responses[, name])))}), or impute
           them."
    ))
  }
  for (name in variables$part_of[is_item_part(variables)]) {
    x <- sample$responses[, name]
    seen <- !is.na(x)
    x <- x[seen]
    cluster <- sample$cluster[seen]
    if (anyDuplicated(cluster) == 0) {
      abort("No cluster has two values of {.val {name}}, so its levels cannot be
             told apart. Check {.arg cluster}, or leave out {.code level:}.")
    }
    if (all(x == x[match(cluster, cluster)]) && length(unique(x)) > 1) {
      abort("{.val {name}} varies inside no cluster; name it under
             {.code level: 2} only.")
    }
  }
}

#' Lead each cluster by its first row, which alone keeps the cluster's answers
#'
#' @param rows List from `counted_rows()`.
#' @param persons The two-level model that they come from, row by row.
#' @noRd
with_leaders <- function(rows, persons) {
  alone <- -seq_along(persons$cluster)
  key <- ifelse(is.na(persons$cluster), alone, persons$cluster)
  rows$leader <- match(key, key)
  own <- which(is_cluster_column(persons$variables))
  rows$responses[duplicated(key), intersect(own, item_columns(persons))] <- NA
  rows
}

#' A two-level model's weights, which are those of its clusters
#'
#' @param sample List from `read_responses()`, with its survey.
#' @return A numeric vector by row, which averages 1 over the clusters.
#' @noRd
cluster_weights <- function(sample, options) {
  rows <- which(has_answer(sample))
  weights <- sample$sampling$weight
  first <- rows[match(sample$cluster, sample$cluster[rows])]
  clash <- rows[weights[rows] != weights[first[rows]]]
  if (length(clash) > 0) {
    abort(c(
      "With {.code level:}, {.val {options$sampling.weights}} must weigh whole
       clusters, but rows {first[clash[1]]} and {clash[1]} of one differ.",
      i = "Weights of persons are not supported at two levels. Give the
           clusters' own, or leave out {.code level:} and keep {.arg cluster}."
    ))
  }
  leaders <- unique(first[rows])
  by_group <- options$sampling.weights.normalization == "group"
  means <- stats::ave(weights[leaders], sample$group[leaders] * by_group)
  replace(
    weights, rows, signif(weights / means[match(first, leaders)], 8)[rows]
  )
}

#' Give new persons their clusters
#'
#' An id that the fit knows in their group is that cluster, and any other is a
#' new one. Without an id, a person has a new cluster of their own.
#'
#' @param persons The model, with the rows of `newdata`.
#' @return `persons`, with `cluster`, and with the new ones in `clusters`.
#' @noRd
with_new_clusters <- function(persons, newdata) {
  name <- persons$options$cluster
  ids <- rep(NA_character_, nrow(newdata))
  if (!is.na(find_columns(newdata, name))) {
    ids <- as_labels(pull_columns(newdata, name, "newdata")[[1]])
  }
  known <- persons$clusters
  key <- ifelse(is.na(ids), seq_along(ids), paste(persons$group, ids))
  keys <- union(paste(known$group, known$label), key)
  first <- match(keys[-seq_len(nrow(known))], key)
  persons$cluster <- match(key, keys)
  persons$clusters <- rbind(
    known, data.frame(label = ids[first], group = persons$group[first])
  )
  spread_cluster_responses(persons)
}

spread_cluster_responses <- function(persons) {
  own <- which(is_cluster_column(persons$variables))
  spread <- spread_cluster_columns(
    as.data.frame(persons$responses[, own, drop = FALSE]),
    persons$variables$name[own], persons$cluster
  )
  filled <- which(!is.na(persons$cluster))
  persons$responses[filled, own] <- as.matrix(spread)[filled, ]
  persons
}
