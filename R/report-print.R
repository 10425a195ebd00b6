# A fit and its summary as text.

#' @export
print.ogive_fit <- function(x, ...) {
  check_format(x)
  writeLines(c(fit_header(x), "", "Use summary() for the estimates."))
  invisible(x)
}

#' @export
print.ogive_summary <- function(x, ...) {
  check_format(x)
  lines <- c(
    if (x$show$header) c(x$header, "") else strwrap(x[["survey"]]),
    unlist(lapply(x[["exploratory"]], block_lines, x$groups, x$show)),
    if (x$show$estimates) c(estimate_lines(x), "", shrunk_lines(x))
  )
  writeLines(as.character(utils::head(lines, -1)))
  invisible(x)
}

fit_header <- function(fit) {
  sampled <- count_free(fit$model) > 0
  blocks <- lapply(
    c(
      list(c(size_fields(fit), survey_fields(fit))),
      if (sampled) list(sampler_fields(fit), convergence_fields(fit))
    ),
    function(fields) {
      gap <- pmax(1, 60 - nchar(names(fields), "width") - nchar(fields))
      c("", paste0("  ", names(fields), strrep(" ", gap), fields))
    }
  )
  if (!sampled) {
    return(c("Every parameter is fixed, so nothing was sampled.", blocks[[1]]))
  }
  c(
    sprintf(
      "ogive %s sampled the %s in %.1f seconds", fit$package_version,
      tolower(distribution_title(fit$settings$prisamp, is_adjusted(fit$model))),
      phase_seconds(fit, "total")
    ),
    unlist(blocks),
    if (fit$settings$device == "auto") {
      c("", sprintf("  The device was chosen because %s.", fit$hardware$reason))
    }
  )
}

#' @return A list: the worst `rhat`, `ess_bulk` and `ess_tail` of the free
#'   parameters.
#' @noRd
worst_convergence <- function(fit) {
  free <- fit$diagnostics[seq_along(free_parameters(fit$model)), ]
  if (count_free(fit$model) == 0) {
    return(list(rhat = 1, ess_bulk = Inf, ess_tail = Inf))
  }
  table <- fit$model$table
  follows <- dependent_rows(table, fit$model[["constraints"]])
  free <- free[!(follows[table$parameter > 0] & is.na(free$rhat)), ]
  list(
    rhat = max(free$rhat), ess_bulk = min(free$ess_bulk),
    ess_tail = min(free$ess_tail)
  )
}

#' @return A named character vector: the counts of parameters and persons.
#' @noRd
size_fields <- function(fit) {
  model <- fit$model
  table <- sampled_model(model)$table
  free <- sum(table$parameter > 0 & !is_remainder(table))
  sets <- count_imputations(model)
  sizes <- round(group_sizes(model) / sets)
  empty <- sum(!has_answer(model)) %/% sets
  counts <- c(
    "Number of model parameters" = free,
    "Number of equality constraints" = if (free > count_free(model)) {
      free - count_free(model)
    },
    "Number of imputations" = if (sets > 1) sets,
    "Number of observations" = sum(sizes),
    if (length(sizes) > 1) stats::setNames(sizes, paste0("  ", model$groups)),
    "Number of clusters" = if (is_two_level(model)) {
      sum(cluster_counts(model)) %/% sets
    },
    "Rows without an answer" = if (empty > 0) empty
  )
  formatC(counts, format = "d")
}

#' @return A named character vector: how and where the draws were made.
#' @noRd
sampler_fields <- function(fit) {
  settings <- fit$settings
  hardware <- fit$hardware
  types <- setdiff(item_types(fit$model$variables), "")
  c(
    "Item types" = if (any(types != "probit")) toString(types),
    "Priors" = describe_priors(fit$model),
    "Rotation" = if (is_exploratory(fit$model)) fit$model$options[["rotation"]],
    "Chains" = settings$chains,
    "Warm-up iterations per chain" = fit$tuning$burnin,
    "Draws per chain" = settings$sample,
    "Thinning interval" = if (settings$thin > 1) settings$thin,
    "Method" = if (!settings$prisamp) {
      paste0(
        fit$tuning$method, ", ", count_of(fit$tuning$replicates, "replicate")
      )
    },
    "Transition" = if (is_split(fit)) "split Hamiltonian" else "NUTS",
    "Device" = if (hardware$type == "cpu") {
      sprintf(
        "cpu (%s, %s)", hardware$vectors, count_of(hardware$threads, "thread")
      )
    } else {
      hardware$name
    },
    "Seed" = settings$seed
  )
}

#' @return A named character vector: the worst diagnostics.
#' @noRd
convergence_fields <- function(fit) {
  worst <- worst_convergence(fit)
  c(
    "Largest Rhat" = sprintf("%.3f", worst$rhat),
    "Smallest bulk ESS" = sprintf("%.0f", worst$ess_bulk),
    "Smallest tail ESS" = sprintf("%.0f", worst$ess_tail),
    "Divergent iterations" = sum(fit$transitions$divergent),
    "Mass of another mode" = sprintf(
      "%.0f%%", 100 * rival_mode(sampled_fit(fit))$share
    )
  )
}

#' The sections of estimates, group by group
#'
#' @param x An `ogive_summary`.
#' @noRd
estimate_lines <- function(x) {
  shown <- unlist(lapply(x[["exploratory"]], function(x) x$loadings$factor))
  added <- x[["shrunk"]]$name[x[["shrunk"]]$added]
  rows <- x$estimates <- x$estimates[!x$estimates$name %in% added, ]
  stubs <- row_stubs(rows)
  stub <- format(c("", stubs$stub))
  lines_of <- function(...) {
    trimws(paste0(stub, estimate_columns(x, ...)), "right")
  }
  parameters <- lines_of()
  section <- function(title, members, text = parameters) {
    if (length(members) == 0) {
      return(NULL)
    }
    heading <- stubs$heading[members]
    members <- members[order(match(heading, heading))]
    heading <- stubs$heading[members]
    heading[duplicated(heading)] <- NA
    lines <- c(rbind(heading, text[members + 1]))
    c("", paste0(title, ":"), text[1], lines[!is.na(lines)])
  }
  sections <- function(own) {
    members <- which(own & !(rows$op == "=~" & rows$lhs %in% shown))
    members <- split(members, stubs$section[members])
    c(
      unlist(Map(section, names(members), members), use.names = FALSE),
      section(
        "R-Square", which(own & rows$op == "r2"), lines_of(derived = TRUE)
      )
    )
  }
  groups <- lapply(seq_along(x$groups), function(g) {
    own <- rows$group == g
    c(
      if (length(x$groups) > 1) {
        c("", sprintf("Group %d [%s]:", g, x$groups[g]))
      },
      if (is.null(rows[["level"]])) {
        sections(own)
      } else {
        c(
          "", "Level 1 [within clusters]:", sections(own & rows$level == 1),
          "", "Level 2 [between clusters]:", sections(own & rows$level == 2)
        )
      }
    )
  })
  c(
    sprintf(
      "Parameter Estimates%s:",
      if (x$show$ci) {
        sprintf(
          " (%g%% %s intervals)", 100 * x$show$level,
          if (x$show$hpd) "highest-density" else "equal-tailed"
        )
      } else {
        ""
      }
    ),
    unlist(groups), section("Defined Parameters", which(rows$op == ":=")),
    constraint_section(x[["constraints"]])
  )
}

#' Where each row goes and what it is called, as in lavaan's summary
#'
#' @param rows Data frame from `estimate_table()`.
#' @return A data frame of `section`, `heading` (`NA` if none) and `stub`.
#' @noRd
row_stubs <- function(rows) {
  variance <- rows$op == "~~" & rows$lhs == rows$rhs
  at_level <- function(name) paste(name, rows[["level"]])
  dependent <- c(
    at_level(rows$rhs)[rows$op == "=~"], at_level(rows$lhs)[rows$op == "~"]
  )
  mark <- function(name) {
    dotted <- rows$op %in% c("~~", "~1") & at_level(name) %in% dependent
    paste0(ifelse(dotted, ".", " "), name)
  }
  headed <- rows$op %in% c("=~", "~", "~~", spread_operator) & !variance
  name <- mark(ifelse(headed, rows$rhs, rows$lhs))
  name <- paste0(name, ifelse(rows$op == "|", paste0("|", rows$rhs), ""))
  label <- ifelse(rows$label == "", "", paste0(" (", rows$label, ")"))
  kind <- ifelse(rows$op == "~~", "covariance", "")
  kind[rows$op == "|" & startsWith(rows$rhs, "s")] <- "score"
  kind[rows$op == "|" & rows$rhs %in% names(usual_asymptotes)] <- "asymptote"
  data.frame(
    section = parameter_sections(
      data.frame(op = rows$op, kind, row = rows$lhs, col = rows$rhs)
    ),
    heading = ifelse(headed, paste0(" ", mark(rows$lhs), " ", rows$op), NA),
    stub = paste0("   ", format(name, width = 8), label)
  )
}

#' The columns of estimates, aligned
#'
#' @param x An `ogive_summary`.
#' @param derived Logical: leave out the standardized values and the priors?
#' @return A character vector: the titles, then a line for each parameter.
#' @noRd
estimate_columns <- function(x, derived = FALSE) {
  rows <- x$estimates
  show <- x$show
  column <- function(title, values, digits = show$nd, blank = rows$fixed) {
    # Adding 0 turns -0 into 0.
    cells <- sprintf("%.*f", digits, round(values, digits) + 0)
    paste0(" ", format(c(title, replace(cells, blank, "")), justify = "right"))
  }
  types <- if (!derived) intersect(standardized_types, names(rows))
  standardized <- lapply(types, function(type) {
    column(sub("^s", " S", type), rows[[type]], blank = FALSE)
  })
  source <- if (x$prisamp) "Pri" else "Post"
  interval <- if (show$hpd) "hpd" else "pi"
  paste0(
    column("Estimate", rows$estimate, blank = FALSE),
    column(paste0(" ", source, ".SD"), rows$sd),
    if (show$ci) column(paste0(interval, ".lower"), rows$lower),
    if (show$ci) column(paste0(interval, ".upper"), rows$upper),
    if (show$postmedian) column(paste0(source, ".Med"), rows$median),
    do.call(paste0, standardized),
    if (show$psrf) column("  Rhat", rows$rhat, 3L),
    if (show$neff) column("  ESS", rows$ess_bulk, 0L),
    if (show$priors && !derived) paste0("  ", c("Prior", rows$prior))
  )
}
