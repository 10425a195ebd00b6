# Each row's cluster, such as a pupil's school.

# Fewer clusters than this say little about how clusters differ.
few_clusters <- 20L

#' Check an option that names one column, or none
#'
#' @param value What the user gave.
#' @param arg String: the option.
#' @return A string, or `NULL`.
#' @noRd
check_column_option <- function(value, arg) {
  if (isFALSE(value)) value <- NULL
  if (length(value) > 1 || (!is.null(value) && !is.character(value))) {
    abort(c(
      "{.arg {arg}} must be the name of one column of {.arg data}, as a
       string.",
      i = "If you hold the values, add them to {.arg data} first."
    ))
  }
  name <- check_text_option(value, arg)
  if (length(name) > 0) name
}

#' Read a column of ids as text
#'
#' @param name String: the column.
#' @param noun String: what its values stand for.
#' @param sample List from `read_responses()`.
#' @return A character vector, which is `NA` in empty rows at most.
#' @noRd
read_ids <- function(data, name, noun, sample) {
  column <- pull_columns(data, name)[[1]]
  if (is.numeric(column) && any(abs(column) >= 1e15, na.rm = TRUE)) {
    abort(c(
      "The {noun} {.val {name}} has numbers too long to tell apart, first in row
       {which(abs(column) >= 1e15)[1]}.",
      i = "Read that column as text, as with {.arg colClasses}."
    ))
  }
  ids <- as_labels(column)
  absent <- setdiff(which(is.na(ids)), sample$empty_rows)
  if (length(absent) > 0) {
    abort(c(
      "The {noun} {.val {name}} is missing in {length(absent)} row{?s}:
       {first_few(absent)}.",
      i = "Give every person a {noun}, or remove those rows. Blank text,
           {.val NA} and {.val .} count as missing."
    ))
  }
  ids
}

#' Assign each row to a cluster
#'
#' The same id in two groups or strata makes two clusters. They are numbered
#' from 1, group after group, and within a group in order of appearance.
#'
#' @inheritParams read_ids
#' @return `NULL` without the option `cluster`. Otherwise a list of `cluster`
#'   and `clusters`, as described in [ogive_model()].
#' @noRd
read_clusters <- function(data, sample, options) {
  name <- options[["cluster"]]
  if (is.null(name)) {
    return(NULL)
  }
  if (name %in% c(colnames(sample$responses), options[["group"]])) {
    abort("{.val {name}} cannot be both the {.arg cluster} and
           {if (name %in% options[['group']]) 'the group' else 'a variable'} of
           the model.")
  }
  ids <- read_ids(data, name, "cluster", sample)
  # These rows have no group of their own.
  if (length(options[["group"]]) > 0) ids[sample$empty_rows] <- NA
  key <- match(ids, ids, incomparables = NA)
  for (set in list(sample$group, sample[["sampling"]][["stratum"]] %||% 1L)) {
    key <- key + as.numeric(length(key)) * match(set, set, incomparables = NA)
    key <- match(key, key, incomparables = NA)
  }
  first <- which(!duplicated(key) & !is.na(key))
  first <- first[order(sample$group[first])]
  clustering <- list(
    cluster = match(key, key[first]),
    clusters = data.frame(label = ids[first], group = sample$group[first])
  )
  check_cluster_counts(c(sample, clustering), name)
  clustering
}

# How many clusters with an answer each group has.
cluster_counts <- function(model) {
  answered <- unique(model$cluster[has_answer(model)])
  tabulate(model$clusters$group[answered], length(model$groups))
}

#' Stop at a group with one cluster, and warn of one with few
#'
#' @param name String: the clusters' column.
#' @noRd
check_cluster_counts <- function(model, name) {
  counts <- cluster_counts(model)
  where <- sprintf(" in group \"%s\"", model$groups)
  where[model$groups == ""] <- ""
  for (g in which(counts == 1)) {
    abort(c(
      "{.val {name}} has a single cluster{where[g]}: it is the same in rows
       {first_few(group_respondents(model)[[g]])}.",
      i = "One cluster cannot show how clusters differ. Leave out
           {.arg cluster}, or that group."
    ))
  }
  few <- counts > 0 & counts < few_clusters
  if (any(few)) {
    warn(class = "ogive_few_clusters", c(
      "{.val {name}} has few clusters:
       {first_few(paste0(counts, where)[few])}.",
      i = "With under {few_clusters} the data say little about how clusters
           differ: the prior matters, and intervals are themselves uncertain.
           Consider {.arg group} in place of {.arg cluster}."
    ))
  }
}

# The column that `read_clusters()` would read a model's clusters from, in a
# list; or an empty list.
stored_clusters <- function(model) {
  name <- model$options[["cluster"]]
  if (is.null(name)) {
    return(list())
  }
  stats::setNames(list(model$clusters$label[model$cluster]), name)
}
