#' Thurstonian models of forced choice and ranking
#'
#' A person ranks the statements of a block, and each pair of statements is a
#' binary item: whether the first was preferred. With three statements or more
#' the items' latent responses are linearly dependent, since
#' `i1i2 - i1i3 + i2i3 = 0`. ogive finds such blocks in the model, and fits the
#' exact probability of each ranking. Blocks may be of any size.
#'
#' @section Two ways to write it:
#' Both need the theta parameterization, and a constraint on each block's scale,
#' such as one unique variance of 1.
#'
#' * With a latent utility for each statement, on which its comparisons load 1
#'   or -1, and with the comparisons' residual variances fixed at 0. See the
#'   example.
#' * With the traits alone, and constraints on the comparisons' loadings and
#'   residual covariances, such as `P1P2 == P1 + P2`. This is what
#'   `thurstonianIRT::make_lavaan_code()` writes; fit it with
#'   `auto.fix.first = FALSE`.
#'
#' They have one likelihood, and put their priors on different variances. Blocks
#' of two are ordinary binary items. So are pairs that were asked one at a time:
#' give each a residual variance, and answers may then be intransitive.
#'
#' @section What is added:
#' A message of class `ogive_rankings` names these constraints, unless the model
#' has them already.
#'
#' * The thresholds, less any intercepts, obey the items' own relation. lavaan
#'   leaves them free, which would give intransitive answers a probability. So
#'   there is one free parameter fewer than there for each triplet, and three
#'   for each block of four.
#' * A residual covariance that is a statement's unique variance, or minus that,
#'   keeps its sign. If it follows from the residual variances it has no prior.
#' * Where one unique variance has two labels that nothing links, as `P2` and
#'   `P2n` may in a block of four, one becomes minus the other. No other values
#'   give a valid covariance matrix.
#'
#' @section Data:
#' Comparisons may be missing, as when people pick only the most and the least
#' apt of four statements. Those that a person's others imply are filled in.
#' Answers that no ranking gives are an error of class `ogive_intransitive`,
#' which names the rows.
#'
#' @section Limits:
#' * A block needs an item for each of its pairs, and the same form in every
#'   group. With four statements or more, the model should name all comparisons
#'   of one statement before the block's others.
#' * Covariates may act on traits and utilities, but not on single comparisons.
#' * Observed variables that are linearly dependent in any other way are an
#'   error of class `ogive_singular_items`.
#' * The method is `"sequential"`, whose error grows with the number of blocks.
#'   A long questionnaire needs many replicates and draws, and is slow.
#' * If a block's fixed unique variance may be near 0, its other parameters have
#'   long tails and mix slowly. Fix that of another statement, or give tighter
#'   priors. Utilities suffer most, so fit them with `dp = "neutral"`.
#'
#' @section Reports:
#' [predict()][predict.ogive_fit] scores the traits and utilities.
#' [fit_indices()] gives SRMR and the scaled indices. Any three statements of a
#' block make one statistic redundant, and the degrees of freedom allow for it.
#' [omega_reliability()] and the tests of omitted parameters do not apply, nor
#' does [invariance_ladder()]; tie groups' parameters by labels.
#'
#' @name ogive_forced_choice
#' @examples
#' # Three statements, ranked by 200 persons.
#' utilities <- simulate_sem("a ~ 0.5*1; b ~~ 1*b; c ~~ 2*c", 200, seed = 1)
#' data <- with(utilities, data.frame(ab = a > b, ac = a > c, bc = b > c))
#' model <- "
#'   A =~ 1*ab + 1*ac; B =~ -1*ab + 1*bc; C =~ -1*ac + -1*bc
#'   ab ~~ 0*ab; ac ~~ 0*ac; bc ~~ 0*bc
#'   A ~~ 1*A
#' "
#' ogive_model(model, data, orthogonal = TRUE, parameterization = "theta")
NULL
