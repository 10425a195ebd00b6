# The format of saved objects. Every one from 1 to this can be read.
#
# Format 2 adds neutral priors, a model's `prior_scales`, a run's `modes` and a
# ladder's `later_differences`. Their readers allow for their absence, and
# `catch_up()` gives a run of format 1 its modes when it is continued.
current_format <- 2L

#' Stop if an object comes from a newer ogive
#'
#' Everything that takes an object from the user calls this before it reads any
#' part, since a newer format may give the parts other meanings.
#'
#' @param x A list or data frame with the element or the attribute
#'   `format_version`. A selection of columns may have lost it.
#' @noRd
check_format <- function(x) {
  refuse_newer_format(
    c(x[["format_version"]], attr(x, "format_version")),
    "This {.cls {class(x)[1]}}", "make it again with this version"
  )
  if (inherits(x, "ogive_fit")) check_format(x[["model"]])
}

#' @param version What an object has for its `format_version`.
#' @param subject,remedy Strings: literal cli templates, for the object and for
#'   what to do besides updating.
#' @param .envir Environment in which they are interpolated.
#' @noRd
refuse_newer_format <- function(version, subject, remedy,
                                .envir = rlang::caller_env()) {
  if (is.numeric(version) && any(version > current_format, na.rm = TRUE)) {
    abort(class = "ogive_newer_format", .envir = .envir, c(
      sprintf(
        "%s comes from a newer version of ogive: its format is %g, and the
         newest that ogive %s reads is %d.",
        subject, max(version, na.rm = TRUE), getNamespaceVersion("ogive"),
        current_format
      ),
      i = sprintf("Update ogive, or %s.", remedy)
    ))
  }
}
