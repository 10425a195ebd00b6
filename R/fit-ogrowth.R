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
#'
#' A curve is a factor that loads 1 on all its waves, with any factors that have
#' fixed loadings on the same waves. Nothing is added to a curve whose
#' thresholds the syntax mentions, nor in place of anything that it states.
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
  arguments <- c(
    if (!missing(model)) list(model = model),
    if (!missing(data)) list(data = data),
    list(ordered = ordered), with_dotted_names(list(...))
  )
  if (is.character(arguments[["model"]])) {
    defaults <- list(int.ov.free = FALSE, int.lv.free = TRUE)
    arguments <- c(arguments, defaults[setdiff(names(defaults), names(arguments))])
    built <- arguments[names(arguments) %in% names(formals(ogive_model))]
    trial <- suppressMessages(suppressWarnings(
      do.call(ogive_model, built, quote = TRUE)
    ))
    added <- growth_statements(trial)
    if (length(added) > 0) {
      inform(class = "ogive_growth", "To identify the ordinal growth model, this
        is added: {.code {paste(added, collapse = '; ')}}.")
    }
    arguments$model <- append_syntax(model, added)
  }
  fit <- do.call(ocfa, arguments, quote = TRUE)
  if (inherits(fit, "ogive_fit") && !missing(data)) {
    fit["data_name"] <- list(plain_name(substitute(data)))
  }
  fit
}

# The statements that identify a model's curves of ordinal waves.
growth_statements <- function(model) {
  terms <- model_syntax(model)$terms
  names <- model$variables$name
  kinds <- model$variables$kind
  unstated <- function(x, op, rhs = x) {
    x[!paste(x, op, rhs) %in% do.call(paste, terms)]
  }
  by_group <- function(first, later = first) {
    values <- c(first, rep(later, length(model$groups) - 1))
    if (length(values) > 1) sprintf("c(%s)", toString(values)) else values
  }
  at_zero <- function(x, later) {
    sprintf("%s ~ %s*1", unstated(x, "~1", ""), by_group("0", later))
  }
  curves <- growth_curves(model$table)
  unlist(Map(curves, new_labels(model, "cut", length(curves)), f = \(curve, stem) {
    waves <- names[curve$waves]
    items <- terms$rhs[terms$op == "=~" & terms$lhs %in% waves]
    level <- at_zero(names[curve$intercept], "NA")
    if (all(kinds[curve$waves] == "latent") && any(items %in% names(model$codes))) {
      return(c(level, at_zero(waves, "0")))
    }
    if (any(kinds[curve$waves] != "ordinal") || any(terms$op == "|" & terms$lhs %in% waves)) {
      return(NULL)
    }
    codes <- model$codes[waves]
    cuts <- seq_len(max(lengths(c(codes, list(code_union(codes))))) - 1)
    labels <- vapply(paste0(stem, ".", cuts), by_group, "")
    op <- if (is_delta(model$options)) "~*~" else "~~"
    spreads <- if (length(cuts) > 1) unstated(waves, op)
    values <- ifelse(spreads == waves[1], by_group("1", "NA"), by_group("NA"))
    c(
      paste(paste(waves, collapse = " + "), "|", paste0(labels, "*t", cuts, collapse = " + ")),
      level, sprintf("%1$s %2$s %3$s*%1$s", spreads, op, values)
    )
  }))
}
