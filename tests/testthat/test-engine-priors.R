# The priors of `prior_model()` say that certain functions of the parameters are
# independent, each with a distribution that R knows. Written out here, these
# give both the joint density and the quantiles of draws from the prior.

law <- function(value, family, ...) {
  at <- function(prefix, ...) get(paste0(prefix, family))(value, ...)
  list(value = value, log_density = at("d", ..., log = TRUE), u = at("p", ...))
}

t_law <- function(x, df, location, scale) law((x - location) / scale, "t", df)

stretched_beta <- function(r, a, b = a) law((r + 1) / 2, "beta", a, b)

correlation_of <- function(p, a, b) {
  covariance <- function(a, b) {
    p[[intersect(paste0(c(a, b), "~~", c(b, a)), names(p))[1]]]
  }
  variance <- function(a) if (startsWith(a, "x")) 1 else covariance(a, a)
  covariance(a, b) / sqrt(variance(a) * variance(b))
}

partial_correlation <- function(p, a, b, given) {
  if (length(given) == 0) {
    return(correlation_of(p, a, b))
  }
  r <- function(a, b) partial_correlation(p, a, b, given[-1])
  with_a <- r(a, given[1])
  with_b <- r(b, given[1])
  (r(a, b) - with_a * with_b) / sqrt((1 - with_a^2) * (1 - with_b^2))
}

# Under LKJ(eta) the partial correlations of any vine are independent betas
# (Lewandowski, Kurowicka and Joe, 2009). This vine is not the sampler's.
lkj_laws <- function(p, variables, eta) {
  utils::combn(length(variables), 2, simplify = FALSE, function(pair) {
    between <- variables[setdiff(pair[1]:pair[2], pair)]
    r <- partial_correlation(p, variables[pair[1]], variables[pair[2]], between)
    stretched_beta(r, eta + (length(variables) - 2 - length(between)) / 2)
  })
}

# A Dirichlet's stick-breaking shares are independent betas.
dirichlet_laws <- function(p) {
  below <- lapply(p[c("x8|t1", "x8|t2")], pnorm,
    mean = p$`h=~x8` * p$`h~1`, sd = sqrt(1 + p$`h=~x8`^2 * p$`h~~h`)
  )
  list(
    law(below[[1]], "beta", 2, 5 + 3),
    law((below[[2]] - below[[1]]) / (1 - below[[1]]), "beta", 5, 3)
  )
}

prior_laws <- function(p) {
  log_gap <- function(item) {
    log(p[[paste0(item, "|t2")]] - p[[paste0(item, "|t1")]])
  }
  normals <- function(names, ...) lapply(p[names], law, "norm", ...)
  list(
    normal = c(
      normals(c("f=~x2", "h=~x8", "k=~z"), 0.8, 0.5), normals("h~1", 0.4, 0.5),
      normals(paste0("x", c(1, 4:7, 9), "|t1"), -0.3, 0.7),
      normals(c("u~1", "v~1"), 1, 2)
    ),
    student_t = list(
      t_law(p$`f=~y`, 5, 1, 0.3), t_law(p$`y~1`, 3, -1, 2),
      t_law(p$`x3|t1`, 4, -1, 0.5)
    ),
    lognormal = list(
      law(p$`g=~x5`, "lnorm", 0.1, 0.4), law(p$`z~1`, "lnorm", 0, 0.5),
      law(p$`y~~y`, "lnorm", -0.2, 0.3)
    ),
    `half-normal` = list(
      law((p$`g=~x6` / 1.5)^2, "chisq", 1), law(p$`z~~z` / 2^2, "chisq", 1),
      law((1 / p$`v~~v` / 3)^2, "chisq", 1)
    ),
    `half-t` = list(law(p$`u~~u` / 1.5^2, "f", 1, 4)),
    gamma = list(
      law(sqrt(p$`f~~f`), "gamma", 6, 5), law(p$`g~~g`, "gamma", 5, 4),
      law(1 / p$`h~~h`, "gamma", 7, 6), law(1 / p$`k~~k`, "gamma", 8, 9)
    ),
    beta = list(
      stretched_beta(correlation_of(p, "y", "x9"), 6, 3),
      stretched_beta(correlation_of(p, "x4", "x5"), 40, 30),
      stretched_beta(correlation_of(p, "x4", "x6"), 30, 35)
    ),
    LKJ = c(lkj_laws(p, c("f", "g", "h", "k"), 2), lkj_laws(p, c("u", "v"), 3)),
    Dirichlet = dirichlet_laws(p),
    `log gaps` = list(
      law(log_gap("x1"), "norm", -0.3, 0.7), t_law(log_gap("x3"), 9, 0.2, 0.3)
    ),
    wiggle = list(
      law(p$`f=~x3` - p$`f=~x2`, "norm", 0, 0.2),
      law(p$`x2|t1` - p$`x1|t1`, "norm", 0, 0.2),
      law(log_gap("x2") - log_gap("x1"), "norm", 0, 0.2)
    )
  )
}

# A matrix with a row for each point and a column for each law.
law_field <- function(laws, field) do.call(cbind, lapply(laws, `[[`, field))

test_that("the log prior is that of every family, constants included", {
  model <- prior_model()
  points <- probe_density(
    model, choose_hardware("cpu"), "sequential", random_offsets(model, 5, 0.3),
    "unconstrained"
  )$parameters
  rownames(points) <- names(start_point(model))
  laws_at <- function(points) {
    laws <- prior_laws(as.data.frame(t(points), optional = TRUE))
    unlist(laws, recursive = FALSE)
  }
  expected <- apply(points, 2, function(x) {
    around <- stencil(x, 1e-6)
    rownames(around) <- names(x)
    values <- t(law_field(laws_at(around), "value"))
    sum(law_field(laws_at(cbind(x)), "log_density")) +
      determinant(central_differences(values, 1e-6))$modulus
  })
  found <- log_density(model, t(points), samples = 1, seed = 1, cores = 1)
  expect_figure("error of the log prior", abs(found$log_prior - expected), 1e-7)
})

test_that("prior draws have every family's quantiles", {
  draws <- run_sampler(
    prior_model(), "sequential",
    chains = 1L, sample = 20000L, prisamp = TRUE
  )$draws
  families <- prior_laws(as.data.frame(draws[, 1, ], optional = TRUE))
  for (family in names(families)) {
    z <- apply(law_field(families[[family]], "u"), 2, function(u) {
      vapply(c(0.05, quartile_probs, 0.95), function(probability) {
        below <- as.numeric(u < probability)
        (mean(below) - probability) / posterior::mcse_mean(below)
      }, 0)
    })
    expect_figure(paste("|z|, prior quantiles,", family), abs(z), 4)
  }
})
