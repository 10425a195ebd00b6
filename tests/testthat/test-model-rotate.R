unrotated <- unclass(stats::factanal(
  covmat = datasets::Harman74.cor, factors = 4, rotation = "none"
)$loadings)

# The core's rotation of that matrix, from the identity.
rotate_once <- function(rotation, ...) {
  rule <- rotation_rule(
    check_rotation(rotation, list(...)), rownames(unrotated), 4
  )
  found <- cpp_rotate(
    cbind(c(unrotated)), unrotated, cbind(c(diag(4))), rule, 1L
  )
  expect_equal(found$converged, 1)
  unrotated %*% solve(matrix(found$weights, 4))
}

test_that("every rotation agrees with GPArotation's or R's", {
  target <- ifelse(abs(stats::varimax(unrotated)$loadings) < 0.25, 0, NA)
  gpa <- function(ours, method, orthogonal = FALSE, normalize = FALSE, ...) {
    search <- if (orthogonal) GPArotation::GPForth else GPArotation::GPFoblq
    # Started at ours, a search stays there only if that is a minimum.
    weights <- qr.solve(ours, unrotated)
    theirs <- search(
      unrotated, t(weights), normalize, 1e-6, 5000, method, list(...)
    )
    expect_figure("rotation", abs(ours - theirs$loadings), 1e-4)
  }
  for (orthogonal in c(FALSE, TRUE)) {
    once <- function(...) rotate_once(..., orthogonal = orthogonal)
    check <- function(ours, method, ...) gpa(ours, method, orthogonal, ...)
    check(once("geomin"), "geomin", delta = 0.001)
    check(once("geomin", geomin_epsilon = 0.01), "geomin", delta = 0.01)
    check(once("quartimin"), "oblimin", gam = 0)
    check(once("oblimin", oblimin.gamma = 0.3), "oblimin", gam = 0.3)
    check(once("cf", cf.gamma = 0.2), "cf", kappa = 0.2)
    check(once("cf-equamax"), "cf", kappa = 4 / 48)
    check(once("cf-parsimax"), "cf", kappa = 3 / 26)
    check(once("target", target = target), "target", Target = target)
    check(once("quartimin", row.weights = "kaiser"), "oblimin", TRUE, gam = 0)
    check(once("biquartimin"), "bifactor")
  }
  gpa(rotate_once("quartimax"), "quartimax", TRUE)
  same <- function(ours, theirs) {
    theirs <- unclass(theirs$loadings)
    expect_figure("rotation", abs(align_columns(ours, theirs) - theirs), 1e-4)
  }
  same(rotate_once("varimax"), stats::varimax(unrotated, FALSE, 1e-12))
  kaiser <- stats::varimax(unrotated, eps = 1e-12)$loadings
  same(rotate_once("promax"), stats::promax(kaiser))
})

test_that("Cureton and Mulaik's weights give lavaan's rotation", {
  skip_if_not_installed("lavaan")
  skip_if_not_installed("GPArotation")
  # lavaan 0.7-3 refuses its own option, and names this function differently.
  lavaan <- asNamespace("lavaan")
  weights <- lavaan[[ls(lavaan, pattern = "rotate_cm_weights")]](unrotated)
  theirs <- GPArotation::quartimin(
    unrotated,
    normalize = 1 / weights, eps = 1e-7
  )$loadings
  for (name in c("cureton-mulaik", "cureton.mulaik", "cm")) {
    ours <- rotate_once("quartimin", row.weights = name)
    expect_figure("rotation", abs(align_columns(ours, theirs) - theirs), 1e-4)
  }
})

test_that("rotations are checked", {
  expect_refusal(check_rotation("geomean", NULL), "rotation")
  expect_refusal(check_rotation("geomin", list(eps = 1)), "not a setting")
  expect_refusal(
    check_rotation("geomin", list(geomin.epsilon = 0)), "from 1e-06"
  )
  expect_refusal(rotate_once("target", target = diag(2)), "24 items by 4")
})

esem <- esem_model()

test_that("rotating a draw changes nothing that the data can see", {
  fit <- short_fit(esem, chains = 1, burnin = 30, sample = 20)
  for (each in list(fit, suppressWarnings(rotate_fit(fit, "varimax")))) {
    plain <- sampled_fit(each)
    expect_equal(fitted(each), fitted(plain))
    values <- row_values(each$model, free_draws(each))
    expect_true(all(values[, each$model$table$op == "=~"] != 0))
    back <- unrotated_points(
      each$model, distinct_points(each$model, free_draws(each))
    )
    expect_equal(
      abs(back), abs(distinct_points(plain$model, free_draws(plain)))
    )
  }
  expect_false("f~~g" %in% names(coef(each)))
  expect_true("f~~g.g2" %in% names(coef(each)))
})
