#' Constraints, bounds and the delta parameterization
#'
#' `==`, `<` and `>` may stand between any two expressions of labels, `:=`
#' definitions and numbers, in the syntax or in the argument `constraints`. They
#' take arithmetic, `sqrt()`, `exp()`, `log()`, `abs()`, `min()`, `max()`,
#' `sum()`, `mean()`, `prod()`, `pnorm()`, `plogis()`, `tanh()` and the like.
#' They hold in every draw.
#'
#' @section What a constraint does to the prior:
#' * A tie counts its prior once and a fixed value has none, however they are
#'   spelt, as in `a - b == 0`.
#' * Any other linear equality, such as `a + b + c == 3` or `a == -b`,
#'   conditions the joint prior: on that plane it is the product of all members'
#'   priors.
#' * In a nonlinear equality, such as `e == sqrt(1 - a^2)`, the label on the
#'   left is derived, and has no prior.
#' * An inequality, `lower()` or `upper()` cuts the prior off.
#'
#' If no label stands alone on a side of a nonlinear equality, the first in
#' which it is linear is derived, or else the positive root of its last square.
#' A variance or covariance that is a multiple of one variance, as in twin
#' models, is derived too: the product of their default priors would have no
#' integral. In a tie between kinds of parameter, the prior is that of a
#' variance if there is one, and otherwise the first member's.
#' [summary()][summary.ogive_fit] marks what is derived.
#'
#' A linear inequality costs little, even where it binds. A nonlinear one, or
#' one on a derived parameter, is kept by rejecting what breaks it. Where it
#' binds, those iterations count as divergent.
#'
#' @section The delta parameterization:
#' Under theta, an ordinal item's residual variance is a parameter, fixed at 1
#' by default. Under delta its scale factor `x ~*~ x` is: 1 over the standard
#' deviation of its latent response, given the covariates. The residual variance
#' is what that leaves over, and must be positive. It is in the summary and the
#' draws, but not in [coef()][coef.ogive_fit].
#'
#' lavaan and Mplus default to delta, and ogive to theta unless the syntax has
#' `~*~`. Mostly the two are one model on two scales, and
#' `standardized(fit, "delta")` converts the estimates. They are different
#' models if values are fixed or tied across items, or across groups whose
#' residual variances are all fixed. A message of class `ogive_parameterization`
#' then says so, unless `parameterization` is given.
#'
#' Priors are on the parameters as the model has them, so those of blavaan give
#' a somewhat different posterior under delta. A free scale factor takes the
#' prior of class `theta`, on the standard deviation `1 / scale`. Under
#' `dp = "neutral"` its logarithm is standard normal.
#'
#' @section Singular covariances:
#' Latent variables may have a variance of 0, or correlate exactly 1 as twins'
#' shared factors do, if fixed values or constraints make that so at all values
#' of the free parameters. Twin models mix several times faster with tied
#' variances (`A1 ~~ c(A, A)*A1; A1 ~~ c(A, h)*A2; h == A / 2`) than with paths,
#' whose posterior is a curved ridge. Observed variables may be exactly
#' dependent only in rankings; see [ogive_forced_choice].
#'
#' @name ogive_constraints
#' @examples
#' data <- ordinalize(simulate_sem("f =~ a + b + c + d", 300, seed = 1), 4)
#' model <- "f =~ NA*a + la*a + lb*b + lc*c + ld*d; la + lb + lc + ld == 4"
#' ogive_model(model, data, TRUE, parameterization = "theta")
#' ogive_model("f =~ a + b + c + d", data, TRUE, parameterization = "delta")
NULL
