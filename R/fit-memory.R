# The limit on a fit's memory, checked before anything large is allocated.

# The hardware, or the CPU in place of too small a GPU that `"auto"` chose.
with_room <- function(model, settings, hardware) {
  is_small <- hardware$automatic && hardware$opencl > 0 &&
    memory_needs(model, settings)[["pass"]] > hardware$memory
  if (!is_small) {
    return(hardware)
  }
  cpu_instead(hardware, "the GPU has too little memory")
}

check_memory <- function(model, settings, hardware) {
  needs <- memory_needs(model, settings)
  on_device <- hardware$opencl > 0
  if (on_device && needs[["pass"]] > hardware$memory) {
    abort(c(
      "The persons need {gigabytes(needs[['pass']])} on {hardware$name}, which
       has {gigabytes(hardware$memory)}.",
      i = "Use fewer chains or {.arg replicates}, or {.code device = \"cpu\"}."
    ), "ogive_limit")
  }
  if (on_device) needs[["pass"]] <- 0
  remedies <- c(
    draws = "Lower `sample` or `n.chains`, or raise `thin`.",
    warmup = "Lower `burnin` or `n.chains`, or free fewer parameters.",
    pass = "Use fewer chains, `replicates` or rows.",
    persons = "Use fewer chains, `replicates` or rows."
  )
  check_host_memory(sum(needs), "The fit", remedies[[names(which.max(needs))]])
}

#' The least bytes that the parts of a fit take
#'
#' The warm-up may choose more replicates or the other method, and need more.
#'
#' @return A named numeric vector: the `draws` in the core and in R, the
#'   `warmup`'s matrices, the person `pass`, and the host's copy of `persons`.
#' @noRd
memory_needs <- function(model, settings) {
  kind <- model$variables$kind
  items <- length(item_columns(model))
  parameters <- as.numeric(length(free_parameters(model)))
  sequential <- settings$method == "sequential"
  dimensions <- if (sequential) items else min(items, sum(kind == "latent"))
  auxiliaries <- prod(settings$chains, settings$replicates, dimensions + 1)
  answers <- sum(!is.na(model$responses)[, item_columns(model)])
  sites <- if (sequential) 0 else 2 * answers / length(model$group)
  # Complete continuous data are reduced to their sufficient statistics.
  rows <- if (has_noise(list(model = model, settings = settings))) {
    as.numeric(length(model$group))
  } else {
    0
  }
  window <- 0.4 * (settings$burnin %||% 150) * settings$chains
  8 * c(
    draws = prod(4, settings$sample, settings$chains, parameters + 7),
    warmup = 3 * metric_entries(model) + 2 * parameters * window,
    pass = rows * (auxiliaries + sites),
    persons = 2 * rows * auxiliaries + length(model$responses)
  )
}

#' How many numbers the blocks of the sampler's metric hold
#'
#' @return A number. It is too low where ties make the coordinates of one group
#'   reach another.
#' @noRd
metric_entries <- function(model) {
  free <- model$table[model$table$parameter > 0, ]
  first <- match(free$parameter, free$parameter)
  shared <- free$parameter[free$group != free$group[first]]
  free <- free[!duplicated(free$parameter), ]
  cpp_metric_entries(
    ifelse(free$parameter %in% shared, -1L, free$group),
    ifelse(free$row %in% item_columns(model), free$row, -1L)
  )
}
