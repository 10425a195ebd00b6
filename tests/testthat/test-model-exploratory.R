survey <- survey_data(200)
six <- "efa('a')*f + efa('a')*g =~ x1 + x2 + x3 + x4 + x5 + x6"

test_that("the prior favours no item, whichever items lead", {
  for (parameterization in c("theta", "delta")) {
    fit <- short_fit(
      six, survey, TRUE,
      parameterization = parameterization, prisamp = TRUE, sample = 600
    )
    # Uniform in a disc, the squared length is uniform.
    shares <- standardized(fit, "rsquare", summary = FALSE)
    z <- apply(shares, 2, function(x) (mean(x) - 0.5) / posterior::mcse_mean(x))
    expect_figure("z of a communality's prior mean", abs(z), 4)
  }
})

test_that("the prior is proper and the same for either reference group", {
  fit <- short_fit(
    six, survey,
    group = "group", group.equal = "loadings", prisamp = TRUE, sample = 600
  )
  draws <- pooled_draws(sampled_fit(fit))
  size <- log(draws[, "f~~f.g2"] * draws[, "g~~g.g2"] - draws[, "f~~g.g2"]^2)
  expect_figure(
    "z of a later group's prior", abs(mean(size)) / posterior::mcse_mean(size),
    4
  )
})

test_that("ESEM gives lavaan's estimates at a large N", {
  population <- "
    f =~ x1 + 0.8*x2 + 0.9*x3 + 0.3*x4; g =~ 0.2*x2 + x4 + x5 + 0.7*x6
    h =~ x7 + x8 + x9; f ~~ c(0.3, 0.5)*g; f ~~ c(1, 1.5)*f
    f ~ c(0, 0.4)*1; h ~ 0.4*f + -0.3*g + 0.5*u
  "
  data <- simulate_sem(population, c(a = 5000, b = 5000), seed = 1)
  syntax <- c(
    gsub("'", "\"", six), "h =~ x7 + x8 + x9; h ~ f + g + u"
  )
  arguments <- list(
    syntax, data,
    group = "group", group.equal = c("loadings", "intercepts"),
    rotation = "oblimin"
  )
  fit <- do.call(short_fit, c(arguments, sample = 300))
  withr::local_seed(1)
  peer <- rlang::inject(lavaan::sem(!!!arguments))
  theirs <- lavaan::parTable(peer)
  names <- with(theirs, paste0(lhs, op, rhs, c("", "", ".g2")[group + 1]))
  gaps <- coef(fit) - theirs$est[match(names(coef(fit)), names)]
  # lavaan rotates each group again, which breaks the ties.
  first <- !endsWith(names(gaps), ".g2")
  expect_lt(max(abs(gaps / sqrt(diag(vcov(fit))))[first]), 0.4)
  expect_equal(attr(fit_indices(fit), "df"), lavaan::fitMeasures(peer)[["df"]])
})

test_that("occasions with tied loadings share a rotation", {
  waves <- cbind(survey[1:200, 1:6], y = survey[201:400, 1:6])
  loadings <- function(block, factor, label, stem) {
    sprintf("efa('%s')*%s =~ %s%d*%s%d", block, factor, label, 1:6, stem, 1:6)
  }
  fit <- short_fit(c(
    loadings("a", "f", "p", "x"), loadings("a", "g", "q", "x"),
    loadings("b", "k", "p", "y.x"), loadings("b", "m", "q", "y.x"),
    "gap := p1 - q1"
  ), waves)
  draws <- pooled_draws(fit)
  expect_equal(fit$rotation$name, c("f", "g"))
  expect_identical(draws[, "g=~x2"], draws[, "m=~y.x2"])
  expect_equal(draws[, "gap"], draws[, "f=~x1"] - draws[, "g=~x1"])
  expect_equal(fitted(fit), fitted(sampled_fit(fit)))
})

test_that("what a rotation would undo is refused", {
  refused <- c(
    "y ~ f" = "only some", "f =~ 0*x1" = "is fixed", "f ~ g" = "only some",
    "f =~ a*x1 + a*x2; g =~ b*x1 + c*x2" = "is tied",
    "f =~ a*x1; a > 0" = "is constrained", "f =~ x7" = "only some",
    "f =~ prior('normal(1,1)')*x1" = "would change with the rotation",
    "efa('b')*f =~ x1" = "two", "y ~ efa('a')*u" = "misplaced",
    "efa('a')*h + efa('a')*k =~ x1 + x2 + x3 + x4 + x5 + x6" = "3 at most"
  )
  for (text in names(refused)) {
    expect_refusal(ogive_model(c(six, text), survey), refused[[text]])
  }
})

test_that("classes that the user leaves open follow the model's default", {
  priors <- function(syntax, dp) ogive_model(syntax, survey, dp = dp)$options$dp
  given <- ogive_priors(lambda = "normal(0,2)")
  expect_equal(
    unname(priors(six, given)[c("lambda", "nu")]),
    c(given[["lambda"]], "neutral")
  )
  expect_equal(priors("f =~ x1 + x2 + x3", given)[["nu"]], "normal(0,32)")
  expect_equal(priors(six, "blavaan"), ogive_priors())
})
