#' Item response models
#'
#' `itemtype` in [ocfa()] gives categorical items the models of item response
#' theory, under mirt's names. They mix with each other and with probit and
#' continuous items, and take several factors, regressions, groups, booklets and
#' two levels.
#'
#' One string is the type of the variables named in `ordered`, or without those
#' of all the factors' indicators. A vector that is named by item makes those
#' items categorical, and leaves the others as they were.
#'
#' @section Types:
#' An item's linear predictor \eqn{\mu} is its loadings times the factors, plus
#' any covariates' part. Categories count from 0, and \eqn{\tau_k} is `x|tk`.
#'
#' | Type | Model |
#' |---|---|
#' | `"probit"` | \eqn{P(y \ge k) = \Phi(\mu - \tau_k)} |
#' | `"graded"`, `"2PL"` | \eqn{P(y \ge k) = F(\mu - \tau_k)} |
#' | `"3PL"`, `"4PL"` | \eqn{P(y = 1) = g + (u - g) F(\mu - \tau_1)} |
#' | `"gpcm"`, `"Rasch"` | \eqn{\log P(k) / P(k - 1) = \mu - \tau_k} |
#' | `"nominal"` | \eqn{\log P(k) / P(0) = s_k \mu - \tau_k} |
#'
#' \eqn{F} is the logistic function. \eqn{g} is `x|guess`, and \eqn{u} is
#' `x|upper`, or 1 in a 3PL item. Like thresholds they can be fixed, tied or
#' given a prior, as in `x | 0.25*guess`; see [ogive_priors()] for the defaults.
#'
#' A Rasch item's loadings are 1 and its factors' variances are free, whatever
#' `std.lv` is. With more than two categories it is a partial credit item.
#'
#' A nominal category's slope \eqn{\lambda_k} is the loading times its score
#' `x|sk`. The last score is 1, so the loading is the slope of the last category
#' against the first. If those two are alike the scores are unsteady ratios,
#' though the slopes are not: `standardized(fit, type = "irt")` gives those.
#' For multiple choice, make the key the last level. Under the neutral priors,
#' each pair of categories has a 2PL item's prior on its slope, and no order of
#' the categories changes the slopes' posterior.
#'
#' Under `std.lv = TRUE` the loadings are mirt's slopes. Its intercepts are
#' minus the thresholds, or for partial credit minus their running sums.
#'
#' @section Residuals:
#' `x~~x` is fixed at \eqn{\pi^2 / 3}, the variance of the logistic
#' distribution, and standardized values are taken against that. Where it is
#' freed, as `group.equal = "thresholds"` does in later groups, the logits are
#' divided by its root over \eqn{\pi / \sqrt 3}. Items are the same in all
#' groups, with free factor means and variances, under
#' `group.equal = c("loadings", "thresholds", "intercepts", "residuals")`.
#'
#' Only probit and continuous items can have residual covariances, or predict
#' other variables. For dependent items, add a testlet factor.
#'
#' @examples
#' data <- simulate_sem("f =~ a + b + c + d + e + g", 300, seed = 1)
#' data <- ordinalize(data, ncat = 3, seed = 1)
#' fit <- ocfa(
#'   "f =~ a + b + c + d + e + g", data,
#'   itemtype = "gpcm", std.lv = TRUE, device = "cpu", cores = 2
#' )
#' head(coef(fit), 8)
#' @name ogive_items
NULL
