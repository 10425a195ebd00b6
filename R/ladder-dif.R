#' Scan all items for differential functioning
#'
#' Tests every item against several covariates in one further fit, with no
#' anchor items to choose. An item shows differential functioning (DIF) if
#' persons with the same factor values, and different covariates, answer it
#' differently.
#'
#' @section The model:
#' The covariates are standardized. For each one `z`, the fit's model gains
#' * `f ~ z` and `f ~sd~ z`, so that each factor's mean and log SD depend on it
#'   freely; and
#' * `x ~ z + f:z` for each item and each of its factors, under a Cauchy prior
#'   around 0.
#'
#' That prior holds most effects near 0 and lets large ones go, and so the items
#' that agree become the anchors. Its scale is the standard error that the
#' effect would have if the factors were known, from the item's information in
#' `fit` and its number of answers. So it suits every item type, and no marker
#' or unit changes it. The other parameters have neutral priors, except
#' asymptotes and those with a `prior()` in the syntax.
#'
#' What the syntax already names is left alone, so `x1 ~ 0*age` keeps an anchor
#' of your own. A factor with fewer than three items is not scanned.
#'
#' @section What is reported:
#' A numeric covariate is compared over one SD, from half an SD below its mean
#' to half above. Each level of any other is compared with the first. The other
#' covariates are held at their means. The `quantity` is one of
#' * `"uniform"`: the change in the item's latent response where the factors are
#'   at their means, in its SDs, as [standardized()] takes them;
#' * `"nonuniform"`: the change in its standardized loading on a `factor`. It is
#'   positive if the loading moves away from 0;
#' * `"signed"`: the change in its expected score at the same factor values,
#'   averaged over those. They are taken as normal, with the means and
#'   covariances of all persons together;
#' * `"unsigned"`: the same average of the change's absolute value, in which
#'   curves that cross do not cancel. It is never 0, so it is no test.
#'
#' An ordinal answer scores its code if the codes are whole numbers, and
#' otherwise 1, 2 and so on. A nominal answer scores 1 in the last category,
#' which for multiple choice should be the key, and otherwise 0. A continuous
#' answer scores its value.
#'
#' Rows whose `item` is `NA` give the two sizes for a whole test: the sum of a
#' `factor`'s items, after reversing those that run against most of them.
#'
#' @section The flag:
#' An item is `flagged` for a comparison if the interval of its uniform effect,
#' or of a nonuniform one, excludes 0. The prior makes that stricter than a test
#' at the same `level`. A whole test is flagged if the interval of its signed
#' size excludes 0. With many persons trifles are flagged, so judge by the
#' sizes.
#'
#' @section Limits:
#' * Most of a factor's items must be free of DIF. A shift that they share is a
#'   difference in the factor.
#' * Effects within about three standard errors of 0 are shrunk, and so is
#'   their part of a whole test's size.
#' * Effects are linear in a numeric covariate, and move all of an item's
#'   categories together. [invariance_ladder()] compares single thresholds.
#' * The prior is on differences from the first level, so put a large group
#'   first.
#' * Persons who lack a covariate are left out. There can be 30 comparisons.
#' * The fit can have no groups (give them as a covariate), levels, survey
#'   design, imputations, rankings, `efa()` blocks or moderation.
#'
#' @inheritParams standardized
#' @param covariates One-sided formula such as `~ age + sex`, or a character
#'   vector: columns that are numeric, logical, text or factors.
#' @param data Data frame with those columns, whose rows are the fit's. It is
#'   needed unless the fit's model has the covariates.
#' @param ... For `dif_scan()`, the sampler's settings of [ocfa()], such as
#'   `sample`, `seed` and `cores`, or `dp`. The settings are otherwise the
#'   fit's. For the methods, must be empty.
#' @param ndraws Integer: how many evenly spaced draws the sizes use, or `NULL`
#'   for all. The effects use all.
#' @return A data frame of class `ogive_dif`, with the `item`, `factor`,
#'   `covariate`, `comparison` and `quantity`; the posterior mean `estimate`,
#'   `sd`, and the equal-tailed interval from `lower` to `upper`; and `flagged`.
#'   Its attribute `fit` is the further fit, whose covariates are standardized.
#'
#'   `plot()` gives a ggplot.
#' @seealso [ogive_moderation], to model what the scan finds, and
#'   `vignette("items", package = "ogive")`.
#' @examples
#' model <- "f =~ a + b + c + d + e"
#' data <- simulate_sem(c(model, "f ~ 0.3*age; d ~ 0.5*age"), 200, seed = 1)
#' fit <- ocfa(model, data, n.chains = 2, seed = 1, device = "cpu", cores = 2)
#' dif_scan(fit, ~age, data, ndraws = 100)
#' @export
dif_scan <- function(fit, covariates, data = NULL, ..., level = 0.95,
                     ndraws = 400) {
  check_fit(fit)
  check_proportion(level)
  if (!is.null(ndraws)) check_count(ndraws)
  check_scan_settings(list(...))
  check_scannable(fit)
  names <- covariate_names(if (!missing(covariates)) covariates)
  scales <- scanned_scales(fit$model)
  check_scanned_covariates(fit$model, names)
  persons <- scan_data(fit, names, data)
  arguments <- scan_arguments(fit, scales, persons)
  arguments[...names()] <- list(...)
  scan <- whole_fit(suppressMessages(
    rlang::inject(stats::update(fit, !!!arguments)),
    classes = "ogive_contrasts"
  ))
  scan["data_name"] <- list(NULL)
  table <- dif_table(scan, scales, persons$comparisons, level, ndraws)
  structure(report_table(table, "ogive_dif", scan, level), fit = scan)
}

# `dots` is the list of `dif_scan()`'s `...`.
check_scan_settings <- function(dots) {
  if (any(rlang::names2(dots) == "")) {
    abort("Arguments after {.arg data} must be named.")
  }
  barred <- c(names(formals(ogive_model)), "add", "prisamp", "do.fit")
  barred <- intersect(names(with_dotted_names(dots)), setdiff(barred, "dp"))
  for (name in barred) {
    abort("Leave {.arg {name}} out of {.fn dif_scan}, which takes its model from
           {.arg fit}; change that with {.fn update}.")
  }
}

# Stop at a fit whose model cannot be extended to a scan.
check_scannable <- function(fit) {
  model <- fit$model
  check_posterior(fit, "dif_scan")
  remedy <- "Scan a fit of the items alone, as a simple sample."
  check_one_level(model, "dif_scan()", remedy)
  check_simple_sample(model, "dif_scan", remedy)
  refuse <- function(has, what, remedy) {
    if (has) abort(c("{.fn dif_scan} cannot take {what}.", i = "{remedy}"))
  }
  refuse(
    !is.null(model[["moments"]]), "a fit to a covariance matrix",
    "Fit the persons' answers."
  )
  refuse(
    length(model$groups) > 1, "a fit with groups",
    "Fit without `group`, and name that column among the covariates."
  )
  refuse(
    count_imputations(model) > 1, "imputed data sets",
    "Fit and scan one of them; answers may be missing."
  )
  refuse(
    length(model_syntax(model)$efa) > 0, "exploratory factors",
    "Give each factor its items."
  )
  refuse(
    !is.null(model[["triads"]]), "rankings",
    "A block's comparisons cannot shift one by one; compare groups' fits."
  )
  refuse(
    is_moderated(model), "a fit that is already moderated",
    "Fit without `scale` and products with a factor; the scan adds its own."
  )
  refuse(
    is_delta(model$options), "the delta parameterization",
    "Fit with `parameterization = \"theta\"`."
  )
}

#' Each factor's items, if it has enough for most to agree
#'
#' @return A list of character vectors, named by factor.
#' @noRd
scanned_scales <- function(model) {
  table <- model$table
  loadings <- table[is_loading(table) & table$row %in% item_columns(model), ]
  scales <- split(loadings$rhs, factor(loadings$lhs, unique(loadings$lhs)))
  scales <- scales[lengths(scales) >= 3]
  if (length(scales) == 0) {
    abort("{.fn dif_scan} needs a factor with at least three items, to tell an
           item's shift from the factor's.")
  }
  items <- table$row[table$op == "=~" & table$rhs %in% unlist(scales)]
  live <- is_live(table)
  chained <- live & table$kind == "path" & (table$col %in% items |
    table$row %in% items & table$col %in% item_columns(model))
  for (name in table$name[chained]) {
    abort("In {.fn dif_scan} an item can depend only on factors and conditioned
           covariates, and predict nothing; fit without {.code {name}}.")
  }
  for (name in table$lhs[!live & is_variance(table) & table$row %in% items]) {
    abort("{.fn dif_scan} needs each item's own residual, and {.val {name}} has
           none; free its variance.")
  }
  scales
}

#' Summarize the effects and sizes, and flag them
#'
#' @param fit The further fit.
#' @param scales List from `scanned_scales()`.
#' @param comparisons List from `scan_data()`.
#' @noRd
dif_table <- function(fit, scales, comparisons, level, ndraws) {
  model <- fit$model
  shifts <- comparison_values(model, comparisons)
  parts <- list(
    dif_effects(model, spaced_draws(fit), scales, shifts),
    dif_sizes(model, spaced_draws(fit, ndraws), scales, shifts)
  )
  table <- do.call(rbind, lapply(parts, function(part) {
    data.frame(part$rows, interval_table(part$draws, level), row.names = NULL)
  }))
  whole <- is.na(table$item)
  tested <- ifelse(
    whole, table$quantity == "signed", endsWith(table$quantity, "uniform")
  )
  units <- ifelse(whole, table$factor, table$item)
  units <- match(units, c(unique(unlist(scales)), names(scales)))
  table$flagged <- stats::ave(
    tested & (table$lower > 0 | table$upper < 0), units, table$shift,
    FUN = any
  )
  table <- table[order(table$shift, units), ]
  label <- function(name) vapply(comparisons, `[[`, "", name)[table$shift]
  data.frame(
    table[c("item", "factor")],
    covariate = label("covariate"), comparison = label("label"),
    table[setdiff(names(table), c("item", "factor", "shift"))],
    row.names = NULL
  )
}

#' @rdname dif_scan
#' @param x An `ogive_dif`.
#' @param digits Integer: the number of decimals.
#' @export
print.ogive_dif <- function(x, ..., digits = 2) {
  check_format(x)
  if (!is_whole_table(x)) {
    return(NextMethod())
  }
  digits <- check_count(digits, 0, 15)
  cat("Differential item functioning\n", interval_caption(x), "\n", sep = "")
  rows <- as.data.frame(x)
  number <- function(v) fixed_digits(v, digits)
  rows$text <- sprintf(
    "%s [%s, %s]", number(rows$estimate), number(rows$lower), number(rows$upper)
  )
  bare <- rows$quantity == "unsigned"
  rows$text[bare] <- number(rows$estimate[bare])
  for (part in split(rows, dif_titles(rows))) {
    items <- unique(stats::na.omit(part$item))
    cat(sprintf(
      "\n%s: %d of %s flagged\n", dif_titles(part)[1],
      sum(items %in% part$item[part$flagged]), count_of(length(items), "item")
    ))
    print_dif_rows(part[part$flagged | is.na(part$item), ])
  }
  cat("\n")
  writeLines(strwrap(
    "Effects are standardized, and the signed and unsigned sizes are in points
     of the expected score. An item is flagged if an effect's interval excludes
     0, which presumes that most items have none. as.data.frame() gives all."
  ))
  invisible(x)
}

# A factor: the comparison of each of some `rows` of a scan.
dif_titles <- function(rows) {
  titles <- paste0(rows$covariate, ", ", rows$comparison)
  factor(titles, unique(titles))
}

# What each of some `rows` of a scan is about.
dif_subjects <- function(rows) {
  ifelse(is.na(rows$item), paste("sum of", rows$factor), rows$item)
}

# One line for each item or test, and one more for an item's further factors.
print_dif_rows <- function(rows) {
  if (nrow(rows) == 0) {
    return(invisible())
  }
  subject <- dif_subjects(rows)
  line <- seq_along(subject)
  line <- stats::ave(line, subject, rows$quantity, FUN = seq_along)
  several <- rows$quantity == "nonuniform" & subject %in% subject[line > 1]
  rows$text[several] <- paste(rows$factor, rows$text)[several]
  key <- paste(subject, line)
  columns <- intersect(dif_quantities, rows$quantity)
  cells <- matrix(
    "", sum(!duplicated(key)), length(columns),
    dimnames = list(subject[!duplicated(key)], columns)
  )
  cells[cbind(match(key, unique(key)), match(rows$quantity, columns))] <-
    rows$text
  print(cells, quote = FALSE, right = TRUE)
}
