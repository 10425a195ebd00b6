#' Fit a model that has only the parameters that it names
#'
#' `olavaan()` stands in for lavaan's `lavaan()` and blavaan's `blavaan()`. It
#' is [ocfa()] with every `auto.` option `FALSE` unless it is given, so no
#' marker is set and no variance or covariance is added. If the syntax has an
#' intercept, those that it leaves out are 0. If it has none, the means are left
#' free.
#'
#' @inheritParams ogrowth
#' @return An `ogive_fit`, as from [ocfa()].
#' @examples
#' data <- simulate_sem("f =~ a + b + c", 200, seed = 1)
#' model <- "f =~ 1*a + b + c; f ~~ f; a ~~ a; b ~~ b; c ~~ c"
#' coef(olavaan(model, data, seed = 1, device = "cpu", cores = 2))
#' @export
olavaan <- function(model, data, ordered = NULL, ...) {
  check_not_abbreviated(names(match.call(function(...) NULL)), ...names())
  complete <- function(arguments) {
    defaults <- list(
      auto.fix.first = FALSE, auto.fix.single = FALSE, auto.var = FALSE,
      auto.cov.lv.x = FALSE, auto.cov.y = FALSE,
      int.ov.free = !"~1" %in% parse_syntax(arguments$model)$terms$op
    )
    # As in lavaan, `std.lv` overrules a marker.
    if (isTRUE(arguments[["std.lv"]])) arguments$auto.fix.first <- FALSE
    c(arguments, defaults[setdiff(names(defaults), names(arguments))])
  }
  name <- if (!missing(data)) plain_name(substitute(data))
  fit_with_defaults(complete, name, model, data, ordered, list(...))
}

#' Call [ocfa()] with other defaults for a model that is given as text
#'
#' @param complete Function from a named list of arguments to the whole list.
#' @param name String: what the data are called, or `NULL`.
#' @inheritParams ocfa
#' @param others List: the other arguments.
#' @noRd
fit_with_defaults <- function(complete, name, model, data, ordered, others) {
  arguments <- c(
    if (!missing(model)) list(model = model),
    if (!missing(data)) list(data = data),
    list(ordered = ordered), with_dotted_names(others)
  )
  if (is.character(arguments[["model"]])) arguments <- complete(arguments)
  fit <- do.call(ocfa, arguments, quote = TRUE)
  if (inherits(fit, "ogive_fit")) fit["data_name"] <- list(name)
  fit
}
