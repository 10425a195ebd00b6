# A checkpoint is a file with a run of `sample_posterior()` and what it is of.

#' Check the `checkpoint` argument, and read the file if it is there
#'
#' @param given Named list with `checkpoint`, `checkpoint_seconds`, and the
#'   `seed` as the user gave it.
#' @return `NULL` without a checkpoint. Otherwise a list of its `file`, the
#'   `seconds` between saves, the `fit` that it is of, with the seed to use, the
#'   `run` so far, and `last`, an environment that notes if a save `failed`.
#' @noRd
open_checkpoint <- function(given, model, settings) {
  file <- given[["checkpoint"]]
  seconds <- given[["checkpoint_seconds"]]
  if (!is.numeric(seconds) || !isTRUE(seconds >= 0)) {
    abort("{.arg checkpoint_seconds} must be one number of at least 0.")
  }
  if (is.null(file)) {
    return(NULL)
  }
  check_checkpoint_path(file)
  fit <- describe_fit(model, settings)
  saved <- if (file.exists(file)) read_checkpoint(file)
  if (!is.null(saved)) {
    if (is.null(given[["seed"]])) fit$seed <- saved$fit$seed
    check_same_fit(saved, fit, settings$sample, file)
  }
  list(
    file = file, seconds = seconds, fit = fit, run = saved$run,
    last = rlang::env(failed = FALSE)
  )
}

#' @param file The value of `checkpoint`.
#' @noRd
check_checkpoint_path <- function(file) {
  if (!is_path(file) || dir.exists(file)) {
    abort("{.arg checkpoint} must be the path of one file, or {.code NULL}.")
  }
  folder <- dirname(file)
  # On Windows and on network drives, file.access() can be wrong either way.
  trial <- withr::local_tempfile(pattern = "partial-", tmpdir = folder)
  if (!file.create(trial, showWarnings = FALSE)) {
    abort(c(
      "The {.arg checkpoint} cannot be written in {.file {folder}}.",
      i = "Create that folder, or choose another."
    ))
  }
}

#' All that decides a fit's draws, with sums that stand for its data
#'
#' @return A named list.
#' @noRd
describe_fit <- function(model, settings) {
  table <- sampled_model(model)$table
  table$value[table$parameter > 0] <- NA
  c(
    list(
      data = c(
        fingerprint(model$group), apply(model$responses, 2, fingerprint),
        if (is_weighted(model)) fingerprint(person_weights(model))
      ),
      model = c(list(
        table[c("name", "parameter", "value", "anchor")], model$defined,
        model$options$std.lv
      ), model[["constraints"]][c("equations", "inequalities")]),
      priors = table[c("family", "prior_a", "prior_b", "prior_c", "power")],
      n.chains = settings$chains
    ),
    settings[c(
      "burnin", "thin", "prisamp", setdiff(control_names, "transition"),
      "inits", "seed"
    )],
    # Format 1 has none, and stands for the default.
    list(transition = Find(function(x) x != "auto", settings$transition))
  )
}

#' @param file String: a file that exists.
#' @return A list of class `ogive_checkpoint`.
#' @noRd
read_checkpoint <- function(file) {
  saved <- read_saved(file, "choose another {.arg checkpoint}")
  whole <- inherits(saved, "ogive_checkpoint") && is.list(saved$fit) &&
    rlang::is_scalar_integer(saved$fit$seed) && is_whole_run(saved$run)
  if (!whole) {
    abort(c(
      "{.file {file}} is not a checkpoint, or is damaged.",
      i = "Delete it to start afresh, or choose another {.arg checkpoint}."
    ))
  }
  saved
}

#' Do a run's parts fit together? The core checks its `state`.
#'
#' @param run What a file holds in place of a run.
#' @noRd
is_whole_run <- function(run) {
  is_numbers <- function(x, size) is.numeric(x) && identical(dim(x), size)
  if (!is.list(run) || !is.list(run$tuning) || !is.list(run$transitions)) {
    return(FALSE)
  }
  size <- dim(run$draws)
  all(
    is.numeric(run$draws), length(size) == 3, is.list(run$state),
    isTRUE(run$tuning$method %in% c("scores", "sequential")),
    length(run$tuning) %in% 5:6, length(run$transitions) == 7,
    vapply(run$transitions, is_numbers, TRUE, size[1:2]),
    rlang::is_double(run$seconds, 2), rlang::is_double(run$device_seconds, 3),
    is.null(run$modes) || are_whole_modes(run$modes)
  )
}

are_whole_modes <- function(modes) {
  is.list(modes) && is.matrix(modes$estimates) && all(
    is.numeric(modes$estimates),
    rlang::is_double(modes$share, nrow(modes$estimates)),
    rlang::is_double(modes$log_lik, nrow(modes$estimates))
  )
}

#' Stop unless a checkpoint is of this fit
#'
#' @param saved List from `read_checkpoint()`.
#' @param fit List from `describe_fit()`.
#' @param sample Integer: the draws wanted of each chain.
#' @noRd
check_same_fit <- function(saved, fit, sample, file) {
  differs <- function(name) {
    !isTRUE(all.equal(fit[[name]], saved$fit[[name]], tolerance = 1e-12))
  }
  changed <- Filter(differs, names(fit))
  if (length(changed) > 0) {
    abort(c(
      "{.file {file}} holds another fit: it differs in {.field {changed}}.",
      i = "Repeat that fit's call, or choose another {.arg checkpoint}."
    ))
  }
  held <- nrow(saved$run$draws)
  if (held > sample) {
    abort(c(
      "{.file {file}} already holds {held} draws a chain, and this call asks for
       {sample}.",
      i = "Raise {.arg sample}, or choose another {.arg checkpoint}."
    ))
  }
}

#' Save a run. A full disk must not end the fit, so a failure is a warning,
#' which is not repeated until a save has succeeded.
#'
#' @param checkpoint List from `open_checkpoint()`.
#' @param run List from `sample_posterior()`.
#' @noRd
write_checkpoint <- function(checkpoint, run) {
  saved <- structure(
    list(format_version = current_format, fit = checkpoint$fit, run = run),
    class = "ogive_checkpoint"
  )
  failed <- !save_atomically(saved, checkpoint$file)
  if (failed && !checkpoint$last$failed) {
    warn_unsaved(c(
      "Could not write the checkpoint {.file {checkpoint$file}}.",
      i = if (file.exists(checkpoint$file)) "It keeps what was last saved.",
      i = "The fit goes on, and tries again at each save. Check the folder, the
           free space and any quota."
    ), "ogive_checkpoint_failed")
  }
  checkpoint$last$failed <- failed
}
