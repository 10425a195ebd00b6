#' Fit a growth curve model
#'
#' `ogrowth()` stands in for lavaan's `growth()` and blavaan's `bgrowth()`. It
#' is [ocfa()] with the waves' intercepts fixed at 0 and the factors' means
#' free.
#'
#' Ordinal waves have thresholds in place of intercepts, and lavaan's defaults
#' leave the factors' means unidentified. So `ogrowth()` adds statements to the
#' syntax, and a message shows them:
#' * The waves of a curve share their thresholds, in all groups.
#' * The mean of its intercept factor is 0 in the first group.
#' * With three categories or more, the residual variance (or scale factor) of
#'   each wave is free, but for the first wave in the first group.
#' * Binary waves keep their residual variances of 1, as in a probit mixed
#'   model. Under the delta parameterization their scale factors are free
#'   after the first wave, if there are at least two more waves than factors.
#' * Waves of [other types][ogive_items] keep their residual variances, and
#'   share their asymptotes and scores too.
#'
#' A curve's waves are the indicators of a factor that loads 1 on them all.
#' Nothing is added to a curve whose thresholds the syntax mentions, nor in
#' place of anything that it states.
#'
#' Where the waves are factors measured by ordinal items, their own means and
#' the intercept factor's are 0. Tie the items' loadings and thresholds across
#' the waves in the syntax.
#'
#' @inheritParams ocfa
#' @param ... Other arguments of [ocfa()] and [ogive_model()].
#' @return An `ogive_fit`, as from [ocfa()].
#' @examples
#' model <- "i =~ 1*a + 1*b + 1*c + 1*d; s =~ 0*a + 1*b + 2*c + 3*d"
#' data <- simulate_sem(c(model, "s ~ 0.3*1; s ~~ 0.1*s"), 300, seed = 1)
#' data[] <- lapply(data, findInterval, c(-0.5, 1))
#' coef(ogrowth(model, data, TRUE, seed = 1, device = "cpu", cores = 2))
#' @export
ogrowth <- function(model, data, ordered = NULL, ...) {
  check_not_abbreviated(names(match.call(function(...) NULL)), ...names())
  complete <- function(arguments) {
    arguments$int.ov.free <- arguments[["int.ov.free"]] %||% FALSE
    arguments$int.lv.free <- arguments[["int.lv.free"]] %||% TRUE
    built <- arguments[names(arguments) %in% names(formals(ogive_model))]
    trial <- suppressMessages(suppressWarnings(
      do.call(ogive_model, built, quote = TRUE)
    ))
    added <- growth_statements(trial)
    if (length(added) > 0) {
      inform(class = "ogive_growth", "To identify the ordinal growth model, this
        is added: {.code {paste(added, collapse = '; ')}}.")
    }
    replace(arguments, "model", list(append_syntax(model, added)))
  }
  name <- if (!missing(data)) plain_name(substitute(data))
  fit_with_defaults(complete, name, model, data, ordered, list(...))
}

# The statements that identify a model's curves of ordinal waves.
growth_statements <- function(model) {
  terms <- model_syntax(model)$terms
  curves <- curve_waves(model$table)
  stems <- new_labels(model, "cut", length(curves))
  unlist(use.names = FALSE, lapply(seq_along(curves), function(k) {
    waves <- curves[[k]]
    kinds <- model$variables$kind[match(waves, model$variables$name)]
    items <- terms$rhs[terms$op == "=~" & terms$lhs %in% waves]
    at_zero <- function(x, later) {
      x <- setdiff(x, terms$lhs[terms$op == "~1"])
      sprintf("%s ~ %s*1", x, group_modifier(model, "0", later))
    }
    level <- at_zero(names(curves)[k], "NA")
    if (all(kinds == "latent") && any(items %in% names(model$codes))) {
      c(level, at_zero(waves, "0"))
    } else if (all(kinds == "ordinal") &&
      !any(terms$op == "|" & terms$lhs %in% waves)) {
      c(level, wave_statements(model, terms, waves, stems[k]))
    }
  }))
}

#' The waves of each growth curve
#'
#' @return A list of character vectors, named by the intercept factors.
#' @noRd
curve_waves <- function(table) {
  loadings <- table[is_loading(table) & table$group == 1L, ]
  other <- loadings$lhs[loadings$parameter > 0 | loadings$value != 1]
  level <- loadings[!loadings$lhs %in% c(other, loadings$rhs), ]
  waves <- split(level$rhs, factor(level$lhs, unique(level$lhs)))
  # A step that some waves take loads 1 too.
  curves <- list()
  for (name in names(waves)[order(-lengths(waves))]) {
    if (length(waves[[name]]) > 1 && !any(waves[[name]] %in% unlist(curves))) {
      curves[name] <- waves[name]
    }
  }
  curves
}

#' The statements that put ordinal waves on one scale
#'
#' @param terms Data frame of `lhs`, `op` and `rhs`: those of the syntax.
#' @param waves Character vector.
#' @param stem String: how the thresholds' labels start.
#' @noRd
wave_statements <- function(model, terms, waves, stem) {
  codes <- model$codes[waves]
  cuts <- seq_len(max(lengths(c(codes, list(code_union(codes))))) - 1)
  variables <- model$variables[match(waves, model$variables$name), ]
  if (length(unique(item_types(variables))) > 1) {
    abort("The waves {first_few(waves)} share their thresholds, so give them one
           {.arg itemtype}.")
  }
  own <- item_families(variables)[[1]]$parameters(length(cuts) + 1)
  own <- setdiff(own, paste0("s", length(cuts)))
  labels <- paste0(stem, ".", sub("^t", "", own))
  labels <- vapply(labels, group_modifier, "", model = model)
  factors <- unique(terms$lhs[terms$op == "=~" & terms$rhs %in% waves])
  delta <- is_delta(model$options)
  op <- if (delta) "~*~" else "~~"
  stated <- terms$lhs[terms$op == op & terms$lhs == terms$rhs]
  freed <- length(cuts) > 1 || (delta && length(waves) >= length(factors) + 2)
  spreads <- if (freed && !any(is_logistic(variables))) setdiff(waves, stated)
  # One threshold cannot give a later group both its origin and its unit.
  first <- group_modifier(model, "1", if (length(cuts) > 1) "NA" else "1")
  values <- ifelse(spreads == waves[1], first, group_modifier(model, "NA"))
  c(
    sprintf(
      "%s | %s", paste(waves, collapse = " + "),
      paste0(labels, "*", own, collapse = " + ")
    ),
    sprintf("%1$s %2$s %3$s*%1$s", spreads, op, values)
  )
}

#' A modifier with one value in the first group, and one in all others
#'
#' @param first,later Strings.
#' @noRd
group_modifier <- function(model, first, later = first) {
  values <- c(first, rep(later, length(model$groups) - 1))
  if (length(values) > 1) sprintf("c(%s)", toString(values)) else values
}
