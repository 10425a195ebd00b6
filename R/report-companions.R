#' Fits in other packages
#'
#' A fit can be given as it is to these packages, none of which ogive needs.
#'
#' * **semPlot**: `semPaths(fit, "std")` draws the posterior means of the
#'   [standardized()] parameters, and `"est"` the unstandardized ones. A product
#'   is drawn as a factor; asymptotes, scores and `scale` are left out.
#' * **bayestestR**: `describe_posterior()` describes the free and `:=`
#'   parameters, with their R-hat and bulk effective sample size.
#' * **parameters**: `model_parameters()` gives such a table by kind of
#'   parameter.
#' * **modelsummary**: `modelsummary(fit, statistic = "conf.int")` tabulates
#'   that, and passes on `standardize = TRUE`. Its last rows come from
#'   **performance**'s `model_performance()`, which gives the counts and
#'   diagnostics of [glance()][glance.ogive_fit]; for the model's fit, see
#'   [fit_indices()].
#' * **tidybayes**: `tidy_draws()`, `spread_draws()` and `gather_draws()` read
#'   the [draws][as_draws.ogive_fit]. Write names in backticks.
#'
#' @param object,posterior,model An `ogive_fit`, from [ocfa()].
#' @param ... Passed to bayestestR's `describe_posterior()` for draws; not used
#'   for semPlot and performance.
#' @param diagnostic Character vector of `"Rhat"` and `"ESS"`, `"all"`, or
#'   `NULL`.
#' @param centrality,dispersion,ci,ci_method,test As in `describe_posterior()`.
#'   The defaults give the means and intervals of
#'   [summary()][summary.ogive_fit].
#' @param standardize Logical, or the string `"std.all"`, `"std.lv"` or
#'   `"std.nox"`: describe the [standardized()] parameters? Those that are the
#'   same in every draw are left out.
#' @return What those packages give for other models.
#' @examplesIf rlang::is_installed("parameters")
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 300, seed = 1), 3)
#' fit <- ocfa("f =~ a + b + c + d", data, TRUE, device = "cpu", cores = 2)
#' parameters::model_parameters(fit, standardize = TRUE)
#' @name ogive_companions
NULL

# nolint start: object_name_linter, object_length_linter.

#' @rdname ogive_companions
#' @exportS3Method semPlot::semPlotModel
semPlotModel.ogive_fit <- function(object, ...) {
  check_format(object)
  model <- object$model
  table <- model$table
  draws <- free_draws(object)
  absent <- undescribed(model)
  joins <- table$kind %in% c("path", "covariance", "product")
  product <- table$kind == "product"
  source <- ifelse(joins, table$col, table$row)
  point <- draw_scales(model, draws)
  standard <- standardized_solution(model, point, "std.all")$draws
  names <- model$variables$name
  edges <- c("=~" = "->", "~" = "~>", "~~" = "<->", "~1" = "int", "|" = "|")
  rows <- data.frame(
    label = table$label,
    lhs = ifelse(table$op == "~1", "", names[source]),
    edge = unname(edges[table$op]), rhs = names[table$row],
    est = unname(point_estimates(row_values(model, draws))),
    std = unname(point_estimates(standard[, seq_along(joins), drop = FALSE])),
    group = model$groups[table$group], fixed = table$parameter == 0,
    par = table$parameter
  )
  rows$lhs[product] <- table$rhs[product]
  kept <- !is.na(rows$edge) & !is_unused(table) &
    !table$kind %in% c("asymptote", "score") &
    (is_live(table) | table$op == "|") &
    !absent[cbind(table$row, table$group)] & !absent[cbind(source, table$group)]
  products <- unique(table$rhs[kept & product])
  methods::new(
    methods::getClass("semPlotModel", where = asNamespace("semPlot")),
    Pars = rows[kept & table$op != "|", ],
    Thresholds = rows[kept & table$op == "|", -(3:4)],
    Vars = data.frame(
      name = c(names, products),
      manifest = c(model$variables$kind != "latent", logical(length(products))),
      exogenous = NA
    ),
    Computed = TRUE, Original = list(), ObsCovs = list(), ImpCovs = list()
  )
}

#' @rdname ogive_companions
#' @exportS3Method bayestestR::describe_posterior
describe_posterior.ogive_fit <- function(posterior, ...,
                                         diagnostic = c("ESS", "Rhat")) {
  check_format(posterior)
  describe_for_easystats(posterior, pooled_draws(posterior), diagnostic, ...)
}

#' @rdname ogive_companions
#' @exportS3Method parameters::model_parameters
model_parameters.ogive_fit <- function(model, centrality = "mean",
                                       dispersion = TRUE, ci = 0.95,
                                       ci_method = "eti", test = "pd",
                                       diagnostic = c("ESS", "Rhat"),
                                       standardize = FALSE, ...) {
  check_format(model)
  result <- describe_for_easystats(
    model, companion_draws(model, standardize), diagnostic,
    centrality = centrality, dispersion = dispersion, ci = ci,
    ci_method = ci_method, test = test, ...
  )
  table <- model$model$table
  sections <- as.character(parameter_sections(table))
  sections <- sections[match(result$Parameter, table$name)]
  result$Component <- replace(sections, is.na(sections), "Defined")
  structure(
    as.data.frame(result),
    class = c("parameters_model", "see_parameters_model", "data.frame"),
    ci = ci, ci_method = ci_method, model_class = "ogive_fit", digits = 2,
    ci_digits = 2
  )
}

#' @rdname ogive_companions
#' @exportS3Method performance::model_performance
model_performance.ogive_fit <- function(model, ...) {
  check_format(model)
  glance(model)[c("nobs", "ngroups", "npar", "max.rhat", "min.ess.bulk")]
}

# nolint end

#' All draws, or those of the standardized parameters that vary
#'
#' @inheritParams ogive_companions
#' @noRd
companion_draws <- function(fit, standardize) {
  if (is.null(standardize) || isFALSE(standardize)) {
    return(pooled_draws(fit))
  }
  if (isTRUE(standardize)) standardize <- "std.all"
  check_choice(standardize, standardized_types)
  varying_columns(unclass(standardized(fit, standardize, summary = FALSE)))
}

varying_columns <- function(draws) {
  draws[, which(column_variances(draws) > 1e-20), drop = FALSE]
}

#' bayestestR's description of some draws, with diagnostics that know the chains
#'
#' @param draws Numeric matrix: all draws by named quantities.
#' @inheritParams ogive_companions
#' @noRd
describe_for_easystats <- function(fit, draws, diagnostic, ...) {
  if (ncol(draws) == 0) {
    abort("The model has no free parameter; {.fn summary} shows the fixed
           ones.")
  }
  result <- bayestestR::describe_posterior(as.data.frame(draws), ...)
  measures <- c(Rhat = "rhat", ESS = "ess_bulk")
  wanted <- tolower(diagnostic)
  measures <- measures[tolower(names(measures)) %in% wanted | "all" %in% wanted]
  if (length(measures) > 0) {
    table <- convergence_table(by_chain(fit, draws), integer())
    rows <- match(result$Parameter, table$variable)
    result[names(measures)] <- table[rows, measures, drop = FALSE]
  }
  result
}
