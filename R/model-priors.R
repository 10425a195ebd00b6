#' Default priors
#'
#' The prior of each class of parameters, for the `dp` argument of
#' [ogive_model()]. There are two sets. blavaan's is the default, so that its
#' scripts keep their posterior. **For new work, use `dp = "neutral"`**, which
#' favours no item, group or unit. A `prior("...")` modifier in the syntax
#' overrides either for one parameter.
#'
#' @section Neutral priors:
#' These are on quantities that no convention changes. So standardized results
#' do not depend on the marker, `std.lv`, the order of the items, the reference
#' group, or the units of continuous variables.
#'
#' * A path times its source's SD, over its target's residual SD, is
#'   `student_t(2, 0, 0.71)`. A lone standardized path is then uniform on
#'   (-1, 1).
#' * An item's category probabilities are uniform, `dirichlet(1)`.
#' * Correlations are uniform, as in blavaan's set.
#' * In sample SDs, a continuous variable's residual SD is `lognormal(0, 1)`,
#'   and its mean is `student_t(4, 0, 2)` around the sample's.
#' * Where ties put variables on one scale, as they do a factor in two groups,
#'   the ratio of two residual SDs is `lognormal(0, 1)`, and the difference of
#'   two means is `normal(0, 2.8)`.
#' * Where no such mean is fixed, as in a growth model, their level is
#'   `student_t(4, 0, 2)` around what fits the sample's means.
#'
#' A marker counts as a loading like the others, which gives its factor's
#' variance a prior; if a path into the factor is not neutral, the factor's
#' residual SD stands for its SD there. A tied parameter is standardized by the
#' geometric mean over its members. The unit of a factor's mean is the shift
#' that moves its indicators by one SD. Within a feedback loop, a source's
#' residual SD stands for its SD.
#'
#' A marker's standardized loading may be 0 or negative under these priors. If
#' the data allow that, the other loadings are ratios without a mean, and a
#' warning names a better marker. [standardized()] is not affected.
#'
#' A prior that you give, for a class or a parameter, is on the parameter as it
#' is printed, under either set.
#'
#' @section blavaan's priors:
#' With a marker, these leave more room for the other loadings the smaller the
#' factor's SD is. That pulls the marker alone towards 0, the more so with many
#' items and few persons; see [ogive_diagnostics].
#'
#' | Class | Default | Applies to |
#' |---|---|---|
#' | `lambda` | `normal(0,10)` | loadings |
#' | `beta` | `normal(0,10)` | regressions; loadings of variables under `psi` |
#' | `nu` | `normal(0,32)` | intercepts of observed variables |
#' | `alpha` | `normal(0,10)` | means and intercepts of factors |
#' | `tau` | `normal(0,1.5)` | first thresholds, and the log of later gaps |
#' | `theta` | `gamma(1,.5)[sd]` | residual variances of indicators |
#' | `psi` | `gamma(1,.5)[sd]` | variances of factors and in regressions |
#' | `rho` | `beta(1,1)` | correlations |
#'
#' @section Classes that blavaan lacks:
#' These have the same defaults in both sets, and are listed only if you set
#' them. A product with a factor counts as a regression.
#'
#' | Class | Default | Applies to |
#' |---|---|---|
#' | `guess` | `beta(5,17)` | lower asymptotes; the mode is 0.2 |
#' | `upper` | `beta(20,2)` | upper asymptotes; the mode is 0.95 |
#' | `score` | `neutral` | a nominal item's scores; see [ogive_items] |
#' | `scale` | `neutral` | slopes of a log SD: `normal(0,0.5)` for one SD |
#'
#' @section Families:
#' Paths and intercepts take `normal(mean, sd)`,
#' `student_t(df, location, scale)`, and the positive-only
#' `lognormal(meanlog, sdlog)` and `half_normal(sd)`. Like correlations, they
#' also take `shrink_t` and `horseshoe`; see [ogive_shrinkage].
#'
#' Thresholds take `normal` and `student_t`, or `dirichlet(alpha)` on the item's
#' category probabilities, with one number or one for each category.
#'
#' Asymptotes take `beta(a, b)`.
#'
#' Variances take `gamma(shape, rate)`, `lognormal`, `half_normal(sd)` or
#' `normal(0, sd)`, and the half-t `student_t(df, 0, scale)`. The suffix `[sd]`,
#' `[var]` or `[prec]` says which quantity has that density. Without one, a
#' gamma is on the precision and the others are on the standard deviation.
#'
#' Correlations take `lkj_corr(eta)`, `beta(a, b)` stretched over (-1, 1), or
#' `normal` and `student_t` cut off there. As in blavaan, three or more
#' variables whose covariances are all free share one LKJ prior, whose `eta` is
#' the first number of their first pair's prior. But each pair keeps its own if
#' any has a family that blavaan lacks, or has a `prior("beta(a, b)")` under
#' neutral priors. Their product is then cut off where the matrix is not
#' positive definite.
#'
#' @param ... Strings, named by class. blavaan's `ibpsi` is accepted and has no
#'   effect, as under its Stan target.
#' @param target String: `"stan"` or a synonym, accepted for compatibility with
#'   `dpriors()`.
#' @param base String: the set that the other classes follow, `"blavaan"` or
#'   `"neutral"`. If it is left out, they follow the model's default, which is
#'   `"neutral"` for exploratory factors, two levels, items that are not probit
#'   and moderated models.
#' @param scales Named list: for any continuous variables, the mean and the SD
#'   that neutral priors take in place of the sample's, as in
#'   `list(iq = c(100, 15))`. Give them all for a prior that owes nothing to the
#'   data.
#' @return A named character vector with the prior of every class, and any
#'   `scales` as an attribute. Without `base`, the attribute `given` names the
#'   classes that were set.
#' @examples
#' ogive_priors()
#' ogive_priors(lambda = "normal(1, 0.5)", psi = "half_normal(1)")
#' ogive_priors(beta = "normal(0, 0.5)", base = "neutral")
#' @export
ogive_priors <- function(..., target = "stan", base = "blavaan",
                         scales = NULL) {
  if (!rlang::is_string(target, c("stan", "cmdstan", "vb"))) {
    abort("{.arg target} must be {.val stan}: priors are written as in Stan,
           with a normal's standard deviation and not its precision.")
  }
  priors <- c(
    nu = "normal(0,32)", alpha = "normal(0,10)", lambda = "normal(0,10)",
    beta = "normal(0,10)", theta = "gamma(1,.5)[sd]", psi = "gamma(1,.5)[sd]",
    rho = "beta(1,1)", tau = "normal(0,1.5)"
  )
  if (check_choice(base, prior_sets) == "neutral") priors[] <- "neutral"
  given <- list(...)
  classes <- rlang::names2(given)
  if (any(classes == "") || anyDuplicated(classes) > 0) {
    abort("Name each prior by its class, once, as in
           {.code lambda = \"normal(0, 1)\"}.")
  }
  for (class in setdiff(classes, "ibpsi")) {
    if (!class %in% names(c(priors, further_priors))) {
      abort(c(
        "{.val {class}} is not a class of priors.",
        suggest(class, names(c(priors, further_priors)))
      ))
    }
    if (!rlang::is_string(given[[class]], "neutral") ||
      class %in% names(usual_asymptotes)) {
      parse_prior(given[[class]], class, class)
    }
    priors[[class]] <- plain_symbols(plain_text(given[[class]], class))
  }
  structure(
    priors,
    scales = check_prior_scales(scales),
    given = if (missing(base) && length(given) > 0) intersect(
      classes, names(priors)
    )
  )
}

prior_sets <- c("blavaan", "neutral")

# The classes that blavaan lacks, which are the same in both sets.
further_priors <- c(
  guess = "beta(5,17)", upper = "beta(20,2)", score = "neutral",
  scale = "neutral"
)

#' Read the `dp` argument
#'
#' @param base String: the set for the classes that `dp` leaves open.
#' @return What [ogive_priors()] does, without the attribute `given`.
#' @noRd
read_dp <- function(dp, base = "blavaan") {
  if (!is.null(dp) && !is.character(dp) && !is.list(dp)) {
    abort("{.arg dp} must be {.val neutral}, or hold named prior strings; see
           {.fn ogive_priors}.")
  }
  arguments <- as.list(dp)[attr(dp, "given") %||% seq_along(dp)]
  set <- which(rlang::names2(arguments) == "" & grepl("^\\w*$", arguments))[1]
  if (!is.na(set)) {
    check_choice(arguments[[set]], prior_sets, "dp")
    names(arguments) <- replace(rlang::names2(arguments), set, "base")
  }
  if (!is.null(attr(dp, "scales"))) arguments$scales <- attr(dp, "scales")
  if (anyDuplicated(rlang::names2(arguments), incomparables = "") > 0) {
    abort("{.arg dp} names a class or a set of priors twice; keep one.")
  }
  arguments$base <- arguments[["base"]] %||% base
  do.call(ogive_priors, arguments, quote = TRUE)
}

describe_priors <- function(model) {
  table <- model$table
  set <- if (any(model$options$dp == "neutral")) "neutral" else "blavaan's"
  own <- has_own_prior(table)
  if (!any(own)) {
    return(set)
  }
  if (all(own | table$prior == "")) "as given" else paste(set, "and as given")
}

#' Read a prior string
#'
#' @param text String, such as `"gamma(1, .5)[sd]"`.
#' @param class String: the class of the parameter.
#' @param owner String: the parameter or class, for messages.
#' @return A list: the string `family`, the numeric vector `numbers` in the
#'   order of the table's `prior_a`, `prior_b` and `prior_c` (a Dirichlet's as
#'   written), and the number `power`.
#' @noRd
parse_prior <- function(text, class, owner) {
  if (!rlang::is_string(text)) {
    abort("The prior of {.code {owner}} must be one string, such as
           {.val normal(0, 1)}.")
  }
  check_limit("word", nchar(text, "bytes"))
  text <- plain_symbols(plain_text(text, owner))
  reject <- function(remedy) {
    abort(c(
      "Cannot use {.val {text}} as the prior of {.code {owner}}.",
      i = "{remedy}"
    ))
  }
  prior <- split_prior(text, reject)
  families <- prior_families(class)
  if (!prior$family %in% families) {
    reject(sprintf("The families for it are %s.", toString(families)))
  }
  if (prior$set != "" && prior$family != "shrink_t") {
    reject("Only shrink_t takes the number of a set.")
  }
  prior$numbers <- prior_numbers(prior$family, prior$numbers, reject)
  if (class %in% c("theta", "psi")) {
    return(variance_prior(prior, reject))
  }
  if (prior$suffix != "") {
    reject("Only the prior of a variance takes a suffix.")
  }
  list(family = prior$family, numbers = prior$numbers, power = 1)
}

#' Split a prior string into its parts
#'
#' @param reject Function of a remedy, which stops.
#' @return A list: strings `family`, `suffix` and `set`, and numeric `numbers`.
#' @noRd
split_prior <- function(text, reject) {
  bare <- gsub("\\s*([][(),<>])\\s*", "\\1", text)
  if (bare == "horseshoe") bare <- "horseshoe(0.1,0.5)"
  pattern <- "^(\\w+)\\(([^()]*[^(),])\\)(\\[(sd|var|prec)\\])?(<(\\d+)>)?$"
  parts <- regmatches(bare, regexec(pattern, bare))[[1]]
  numbers <- suppressWarnings(as.numeric(strsplit(parts[3], ",")[[1]]))
  if (!all(is.finite(numbers))) {
    reject(paste(
      "Write family(number, number) with plain numbers; a variance's prior may",
      "end in [sd], [var] or [prec]."
    ))
  }
  list(family = parts[2], numbers = numbers, suffix = parts[5], set = parts[7])
}

# The families that a class of parameters accepts, as users write them.
prior_families <- function(class) {
  switch(class,
    tau = c("normal", "student_t", "dirichlet"),
    guess = ,
    upper = "beta",
    rho = c("beta", "lkj_corr", shrinking_families),
    theta = ,
    psi = c("gamma", "lognormal", "half_normal", "normal", "student_t"),
    c("normal", "student_t", positive_families, pooled_families)
  )
}

#' Check a family's numbers, and put them in the table's order
#'
#' @param numbers Numeric vector, as written.
#' @param reject Function of a remedy, which stops.
#' @noRd
prior_numbers <- function(family, numbers, reject) {
  arguments <- switch(family,
    normal = ,
    lognormal = c("location", "scale"),
    student_t = c("df", "location", "scale"),
    shrink_t = c("df", "scale"),
    horseshoe = c("scale", "slab"),
    half_normal = "scale",
    gamma = c("shape", "rate"),
    beta = c("a", "b"),
    lkj_corr = "eta",
    dirichlet = rep("alpha", length(numbers))
  )
  positive <- arguments != "location"
  if (length(numbers) != length(arguments) || any(numbers[positive] <= 0)) {
    reject(sprintf(
      "Write %s(%s), with positive %s.", family, toString(arguments),
      paste(unique(arguments[positive]), collapse = " and ")
    ))
  }
  if (!all(is_usable_scale(ifelse(positive, numbers, 1 + abs(numbers))))) {
    reject(paste(
      "Its density cannot be computed; keep its numbers within 1e50 of zero,",
      "and its positive ones above 1e-50. For a known value, fix the parameter."
    ))
  }
  switch(family,
    student_t = numbers[c(2, 3, 1)],
    shrink_t = c(0, rev(numbers)),
    horseshoe = ,
    half_normal = c(0, numbers),
    lkj_corr = rep(numbers, 2),
    numbers
  )
}

#' Restrict a prior to positive values, and read its suffix
#'
#' @param prior List from `split_prior()`, with checked numbers.
#' @param reject Function of a remedy, which stops.
#' @return A list of `family`, `numbers` and `power`.
#' @noRd
variance_prior <- function(prior, reject) {
  family <- prior$family
  if (family %in% c("normal", "student_t")) {
    if (prior$numbers[1] != 0) {
      reject("On a variance this family is halved, so its location must be 0.")
    }
    family <- if (family == "normal") "half_normal" else "half_t"
  }
  unstated <- if (family == "gamma") -2 else 1
  power <- switch(prior$suffix,
    sd = 1,
    var = 2,
    prec = -2,
    unstated
  )
  list(family = family, numbers = prior$numbers, power = power)
}
