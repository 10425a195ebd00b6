#' Moderation and latent interactions
#'
#' Any intercept, loading, path and SD can depend on covariates, as in moderated
#' nonlinear factor analysis, and a variable can depend on the product of two
#' factors. This works with items of every type, and with groups.
#'
#' | What depends on `age` | How to say it | Parameter |
#' |---|---|---|
#' | an item's intercept | `x2 ~ age` | `x2~age` |
#' | its loading on `f` | `x2 ~ f:age` | `x2~f:age` |
#' | a factor's mean | `f ~ age` | `f~age` |
#' | a path from `f` | `g ~ f:age` | `g~f:age` |
#' | the log of a residual SD | `scale = list(f = ~ age)` | `f~sd~age` |
#'
#' `y ~ f:g` is a latent interaction, and `y ~ f:f` a square. A covariate can be
#' a factor with several levels, or a product such as `age:sex`.
#'
#' `scale` takes factors and items. It is short for `f ~sd~ age` in the syntax,
#' where the slope can be fixed, labelled or given a prior. Correlations do not
#' change with the SDs.
#'
#' Nothing is centred for you. So a loading, a path or a variance is its value
#' where its moderators are 0, and a marker or `std.lv` sets the scale there.
#' The default priors are neutral, and are on the values at the covariates'
#' means. Centre a covariate whose 0 is far from the data.
#'
#' If a factor's mean depends on a covariate, the intercept of at least one of
#' its items must not; the same holds for its SD and their loadings. A warning
#' says so. [dif_scan()] needs no such anchors. The check of identification
#' covers nothing else of products and `scale`.
#'
#' @section Limits:
#' * A product joins two factors, or one factor and covariates. Neither factor
#'   may depend on a product of factors itself.
#' * An observed variable that depends on a product of factors cannot predict
#'   others, nor can an ordinal item.
#' * The covariates in `scale` must have no missing values, and an item in
#'   `scale` no residual covariance.
#' * There can be no `level:` or `efa()` blocks, no delta parameterization, and
#'   with a product no feedback loop.
#'
#' @examples
#' data <- simulate_sem("f =~ a + b + c + d; f ~ 0.3*age", 300, seed = 1)
#' fit <- ocfa(
#'   "f =~ a + b + c + d; f ~ age; d ~ age + f:age", data,
#'   scale = list(f = ~age), device = "cpu", cores = 2
#' )
#' coef(fit)[c("d~age", "d~f:age", "f~sd~age")]
#' @name ogive_moderation
NULL
