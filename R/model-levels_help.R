#' Two-level models
#'
#' For pupils in schools, or occasions in persons, write the persons' model
#' under `level: 1` and the clusters' under `level: 2`, and name the clusters'
#' column in `cluster`. Items may be ordinal or continuous and have missing
#' answers, and clusters may have any size. The posterior is exact, and the
#' priors are [neutral][ogive_priors] unless `dp` says otherwise.
#'
#' @section Variables:
#' * A variable that **both levels** name is the sum of two latent parts. For an
#'   ordinal item that is its latent response, whose residual variance within
#'   clusters is 1. A continuous one has its intercept at level 2. A predictor
#'   that both name is split in the same way, and its levels' other covariates
#'   are then modelled as jointly normal with it.
#' * One of **level 1 alone** has no random part. To give it one and nothing
#'   else, write `x ~~ x` under `level: 2`.
#' * One of **level 2 alone** must be the same throughout a cluster, though it
#'   may be missing in some rows. An ordinal one cannot predict others.
#' * `y ~ rv("s")*x` at level 1 gives a factor or an item a **random slope** on
#'   a complete covariate. The path `y~x` is the slopes' intercept, which `s ~
#'   1` also names, and `s` is a cluster's departure from it. At level 2 it can
#'   be regressed, covary and predict.
#'
#' Parameters of level 2 end in `.l2`, before any group's `.g2`: `fb=~x2.l2`,
#' `x2~~x2.l2`. Thresholds keep their names. Labels tie parameters across
#' levels. Where a variable of level 2 must be told from its namesake, as in
#' scores and `scales`, it is `x2.l2`.
#'
#' With `group`, each cluster lies in one group, and the same id in two groups
#' makes two clusters. `sampling.weights` must be those of whole clusters; see
#' [ogive_surveys]. With ordinal items they make a fit some tens of times
#' slower.
#'
#' @section Neutral priors:
#' A random part is measured in its target's residual SD at level 1, and a
#' slope's in that over its covariate's SD. In that unit a part's residual SD is
#' half `student_t(2, 0, 0.71)`, and so is the size of a path into it times the
#' source's SD. With few clusters these matter, and a warning says so.
#'
#' @section Reports:
#' * [summary()][summary.ogive_fit], [standardized()] and [omega_reliability()]
#'   describe each level in its own variances, and have a column `level`. Those
#'   of level 1 leave out what random slopes add. Ordinal items have the omega
#'   of their latent responses.
#' * `standardized(fit, "icc")` gives the share of each item's variance that
#'   lies between clusters, on that scale too.
#' * [predict()][predict.ogive_fit] scores the factors of level 1, and with
#'   `unit = "cluster"` the factors, slopes and parts of level 2. With one
#'   `seed`, the two levels' plausible values belong together.
#' * In `newdata`, a cluster id that the fit knows brings what the fitted
#'   members say of that cluster, and any other id is a new cluster. Without the
#'   column, each person is alone in a new one. A row that equals a fitted
#'   member is taken to be that member. [posterior_predict()] keeps the known
#'   clusters' effects unless `clusters = "new"`.
#' * [loo()][loo.ogive_fit] and [log_lik()] leave out whole clusters. Few or
#'   large ones give a high Pareto k; `unit = "person"` then leaves out one
#'   person, given a draw of their cluster. That asks how well a further member
#'   is predicted, and the two cannot be compared.
#' * [residuals()][residuals.ogive_fit] and [predictive_p_values()] compare the
#'   data with replicates in new clusters. The statistics are the answers'
#'   correlations `"within"` clusters, those `"between"` the clusters' means,
#'   and each item's share of variance between those means, `"icc"`, which
#'   `residuals()` gives as the item with itself.
#' * [fitted()][fitted.ogive_fit] and the curves describe a person in a random
#'   cluster, with any random slope's covariate at its mean.
#' * [fit_indices()], [invariance_ladder()] and [align_groups()] need one level.
#'
#' @section Speed:
#' The processor's vector lanes and a GPU's work-groups each take whole
#' clusters. So a GPU gains only with thousands of clusters, and with a dozen or
#' so the time is that of the largest. It grows with the square of the number of
#' items that have a part at level 2.
#'
#' @examples
#' syntax <- "
#'   level: 1
#'     fw =~ a + b + c + d
#'   level: 2
#'     fb =~ a + b + c + d
#' "
#' data <- simulate_sem(syntax, 300, seed = 1, cluster_size = 5)
#' data <- ordinalize(data, 3, vars = c("a", "b", "c", "d"), seed = 1)
#' fit <- ocfa(
#'   syntax, data, TRUE,
#'   cluster = "cluster", device = "cpu", cores = 2
#' )
#' standardized(fit, "icc")
#' head(predict(fit, unit = "cluster", ndraws = 100), 3)
#' @name ogive_levels
NULL
