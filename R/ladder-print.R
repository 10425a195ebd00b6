#' @rdname plot.ogive_ladder
#' @export
print.ogive_ladder <- function(x, ...) {
  check_format(x)
  steps <- x$steps
  paragraph <- function(text) {
    if (length(text) > 0) c("", strwrap(paste(text, collapse = " ")))
  }
  writeLines(c(
    strwrap(ladder_title(x$samples)), paragraph(ladder_verdict(x)), "",
    step_lines(steps), paragraph(difference_title(x)),
    difference_lines(x$differences), later_lines(x),
    paragraph(c(x$notes, if (any(steps$warned)) {
      sprintf(
        "Check the warnings before relying on this; they came from: %s.",
        toString(steps$step[steps$warned])
      )
    }))
  ))
  invisible(x)
}

#' @param samples Data frame from `ladder_design()`.
#' @return A string that says what is compared.
#' @noRd
ladder_title <- function(samples) {
  counts <- c(group = max(samples$group), occasion = max(samples$occasion))
  counts <- counts[counts > 1]
  sprintf(
    "Measurement invariance over %s (%s)",
    in_words(paste0(counts, " ", names(counts), "s")),
    paste(samples$label, collapse = if (length(counts) > 1) "; " else ", ")
  )
}

#' @inheritParams plot.ogive_ladder
#' @return A character vector of sentences.
#' @noRd
ladder_verdict <- function(x) {
  steps <- x$steps[-1, ]
  kinds <- function(rows) {
    words <- unlist(strsplit(rows$step, " + ", fixed = TRUE))
    in_words(sub("residuals", "residual variances", words))
  }
  held <- if (any(steps$supported)) {
    sprintf(
      "The data are consistent with equal %s.", kinds(steps[steps$supported, ])
    )
  }
  if (all(steps$supported)) {
    return(held)
  }
  failed <- steps[match(FALSE, steps$supported), ]
  broken <- broken_ties(all_differences(x))
  items <- unique(broken$item[broken$step %in% failed$step])
  c(held, sprintf(
    "Equal %s are not supported: %s, %s LOO %s (elpd difference %.1f, %s).",
    kinds(failed),
    if (length(items) == 0) {
      "no single item stands out"
    } else {
      paste(in_words(items), if (length(items) == 1) "differs" else "differ")
    },
    if (predicts_worse(failed) && length(items) > 0) "and" else "but",
    if (predicts_worse(failed)) "finds a loss" else "finds no clear loss",
    failed$elpd_diff, sprintf("SE %.1f", failed$se_diff)
  ))
}

#' Columns of text, aligned under their names
#'
#' @param columns Named list of vectors; the first `left` are set left.
#' @noRd
column_lines <- function(columns, left) {
  aligned <- lapply(seq_along(columns), function(j) {
    format(
      c(names(columns)[j], columns[[j]]),
      justify = if (j <= left) "left" else "right"
    )
  })
  trimws(do.call(paste, c("", aligned, sep = "  ")), "right")
}

#' @param steps Data frame: a ladder's `steps`.
#' @noRd
step_lines <- function(steps) {
  figures <- lapply(steps[c("elpd_loo", "elpd_diff", "se_diff")], function(x) {
    ifelse(is.na(x), "", sprintf("%.1f", x))
  })
  supported <- c("", ifelse(steps$supported[-1], "yes", "no"))
  column_lines(
    c(steps[c("step", "parameters")], figures, list(supported = supported)), 1
  )
}

#' @inheritParams plot.ogive_ladder
#' @return A string that introduces the differences, or `NULL` without any.
#' @noRd
difference_title <- function(x) {
  rows <- x$differences
  if (nrow(rows) == 0) {
    return(NULL)
  }
  sprintf(
    "%s of %s with \"%s\" %s (joint %g%% intervals, in SDs of %s)%s",
    if (any(rows$differs)) sum(rows$differs) else "None",
    count_of(nrow(rows), "comparison"), x$samples$label[1],
    if (sum(rows$differs) > 1) "show a difference" else "shows a difference",
    100 * x$level, "the item's latent response",
    if (any(rows$differs)) ":" else ". The clearest is:"
  )
}

#' @inheritParams plot.ogive_ladder
#' @return A character vector on the `later_differences`, or `NULL` without any.
#' @noRd
later_lines <- function(x) {
  rows <- x$later_differences
  if (NROW(rows) == 0) {
    return(NULL)
  }
  count <- sum(rows$differs)
  rows$sample <- paste(rows$sample, "against", rows$reference)
  c("", sprintf(
    "%s of %s among the others %s a difference%s",
    if (count > 0) count else "None", count_of(nrow(rows), "comparison"),
    if (count > 1) "show" else "shows", if (count > 0) ":" else "."
  ), if (count > 0) difference_lines(rows, "later_differences"))
}

#' @param differences Data frame: a ladder's `differences`.
#' @param field String: their name in the ladder.
#' @return A character vector: the ten clearest that differ, or the clearest.
#' @noRd
difference_lines <- function(differences, field = "differences") {
  if (nrow(differences) == 0) {
    return(NULL)
  }
  count <- sum(differences$differs)
  clearest <- order(-abs(differences$estimate / differences$sd))
  rows <- differences[sort(clearest[seq_len(min(max(count, 1), 10))]), ]
  labels <- list(
    parameter = paste0(rows$parameter, ifelse(rows$exempt, " (exempt)", "")),
    kind = sub("s$", "", rows$kind), "in" = rows$sample
  )
  figures <- rows[c("estimate", "lower", "upper")]
  figures <- lapply(figures, sprintf, fmt = "%.2f")
  c(
    "", column_lines(c(labels, figures), 3),
    if (count > 10) sprintf("  and %d more in `$%s`", count - 10, field)
  )
}

#' What a reader has to know about a ladder's steps
#'
#' @param model The configural `ogive_model`.
#' @param design List from `ladder_design()`.
#' @param exempt Logical vector from `exempt_cells()`.
#' @param step Named character vector from `ladder_steps()`.
#' @return A character vector of sentences.
#' @noRd
ladder_notes <- function(model, design, exempt, step) {
  cells <- design$cells
  with_categories <- function(k) unique(cells$item[cells$categories %in% k])
  gapped <- Filter(x = with_categories(2:max_categories), function(item) {
    answers <- Map(design$names[item, ], design$samples$group, f = \(j, g) {
      stats::na.omit(model$responses[model$group == g, j])
    })
    any(lengths(lapply(answers, unique)) < length(model$codes[[item]]))
  })
  note <- function(template, what) {
    if (length(what) > 0) sprintf(template, first_few(what))
  }
  as.character(c(
    note(
      "Thresholds alone cannot be tested in three-category items (%s).",
      with_categories(3)
    ),
    note(paste(
      "In binary items (%s), thresholds, loadings and intercepts can only be",
      "tested together."
    ), with_categories(2)),
    if (!"residuals" %in% names(step) && any(cells$categories %in% 2)) {
      "To compare their slopes, set `residuals = TRUE`."
    },
    note(
      "Making the %s equal restricts nothing here.", names(step)[is.na(step)]
    ),
    note(
      "Invariance is partial: the ties leave out %s.",
      model$table$name[design$rows[exempt, 1]]
    ),
    note(paste(
      "A category of %s is empty in some group or occasion, so the comparisons",
      "beside it rest partly on the prior."
    ), gapped)
  ))
}

unmarked_note <- paste(
  "The default priors pull a marker's loading down, so the differences come",
  "from a configural fit with `std.lv = TRUE`."
)
