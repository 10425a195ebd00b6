ranking_model <- function(syntax, data, ...) {
  without_identification(suppressMessages(ogive_model(
    syntax, data, TRUE, ...,
    auto.fix.first = FALSE, parameterization = "theta"
  )))
}

# The true values of either form, named as its free parameters are.
ranking_truth <- function(design, model) {
  number <- seq_along(design$trait)
  first <- design$first
  second <- design$second
  known <- function(template, values, ...) {
    stats::setNames(values, sprintf(template, ...))
  }
  values <- c(
    known("t%d=~s%d", design$loading, design$trait, number),
    known("s%d~~s%1$d", design$variance, number),
    known("%s|t1", design$mean[second] - design$mean[first], design$items),
    known("L%d", design$loading, number),
    known("L%dn", -design$loading, number),
    known("P%d", design$variance, number),
    known("P%dn", -design$variance, number),
    known(
      "P%dP%d", design$variance[first] + design$variance[second], first, second
    )
  )
  free <- model$table[model$table$parameter > 0, ]
  point <- values[ifelse(free$label == "", free$name, free$label)]
  stats::setNames(replace(point, is.na(point), 0.3), free$name)
}

# The covariances of the traits and then the utilities.
ranking_covariance <- function(design) {
  size <- design$size
  paths <- outer(design$trait, seq_len(size), "==") * design$loading
  paths <- rbind(diag(size), paths)
  paths %*% (diag(0.7, size) + 0.3) %*% t(paths) +
    diag(c(numeric(size), design$variance))
}

# Each answered comparison of a person as a contrast that is positive.
preferences <- function(design, answers) {
  number <- seq_along(design$trait)
  signs <- outer(design$first, number, "==") -
    outer(design$second, number, "==")
  (signs * (2 * answers - 1))[!is.na(answers), , drop = FALSE]
}

quads <- ranking_design(2, 4)
quad_data <- ranking_data(quads, 12)
# Partial rankings, with implied comparisons and open ones.
quad_data[cbind(c(1, 2, 2, 3, 3, 3, 4, 5), c(1, 2, 6, 1, 2, 3, 4, 8))] <- NA
quad_data[6, 7:12] <- NA
# Nothing links P2 and P2n, as thurstonianIRT writes blocks of four.
unlinked <- residual_syntax(quads)
unlinked <- unlinked[!grepl("^P. == -P.n$", unlinked)]
sums <- grepl("^P.P. ==", unlinked)
unlinked[sums] <- gsub(" P([2367])\\b", " -P\\1n", unlinked[sums])
quad_models <- lapply(
  list(utility_syntax(quads), residual_syntax(quads), unlinked),
  ranking_model, quad_data
)

triplets <- ranking_design(3, 3)
triplet_data <- ranking_data(triplets, 150)
triplet_data$i1i3[1:20] <- NA
utilities <- utility_syntax(triplets)

test_that("each way to write a ranking gives its multivariate probability", {
  skip_if_not_installed("mvtnorm")
  withr::local_seed(1)
  covariance <- ranking_covariance(quads)[-(1:4), -(1:4)]
  expected <- sum(apply(as.matrix(quad_data), 1, function(answers) {
    contrasts <- preferences(quads, answers)
    log(mvtnorm::pmvnorm(
      lower = numeric(nrow(contrasts)), mean = c(contrasts %*% quads$mean),
      sigma = contrasts %*% covariance %*% t(contrasts),
      algorithm = mvtnorm::GenzBretz(1e5, abseps = 0, releps = 2e-3)
    ))
  }))
  for (model in quad_models) {
    found <- log_density(
      model, ranking_truth(quads, model), "cpu",
      gradient = FALSE, samples = 2^15, seed = 1, cores = 1
    )
    expect_figure("rankings, log_lik", abs(found$log_lik - expected), 0.02)
  }
  expect_identical(count_free(quad_models[[3]]), count_free(quad_models[[1]]))
})

test_that("the gradient is right, and the same on every back end", {
  data <- cbind(quad_data, x = sin(1:12), y = cos(1:12), g = rep(1:2, each = 6))
  model <- suppressWarnings(suppressMessages(ogive_model(
    c(utility_syntax(quads), "s2 ~ start(0.3)*x; y ~ t1"), data, quads$items,
    group = "g", allow_constant = TRUE
  )))
  size <- count_free(model)
  direction <- cbind(cos(1:size), sin(2 * 1:size))
  probe <- function(hardware) {
    probe_density(
      model, hardware, "auto",
      0.05 * sin(1:size) + 1e-6 * cbind(0, direction, -direction),
      "standardized", 3L,
      refreshes = 2L
    )
  }
  scalar <- probe(vector_hardware("scalar"))
  expect_equal(
    (scalar$log_density[2:3] - scalar$log_density[4:5]) / 2e-6,
    c(scalar$gradient[, 1] %*% direction),
    tolerance = 1e-6
  )
  fields <- c("log_density", "gradient")
  expect_same <- function(hardware) {
    expect_equal(probe(hardware)[fields], scalar[fields], tolerance = 1e-9)
  }
  expect_same(choose_hardware("cpu"))
  skip_without_opencl()
  expect_same(choose_hardware("opencl"))
})

test_that("scores are the mean traits of those who rank alike", {
  withr::local_seed(1)
  model <- ranking_model(utilities, triplet_data)
  draws <- structure(
    t(replicate(40, ranking_truth(triplets, model))),
    rows = 1:40
  )
  job <- list(
    model = model, draws = draws, seed = 1L, device = "cpu", cores = 1L,
    samples = 256L
  )
  rows <- c(1, 2, 30)
  found <- score_means(job, take_persons(model, rows))
  people <- normal_rows(4e5, ranking_covariance(triplets))
  for (k in 1:3) {
    contrasts <- preferences(triplets, unlist(triplet_data[rows[k], ]))
    alike <- colSums(contrasts %*% (t(people[, -(1:3)]) + triplets$mean) < 0)
    alike <- people[alike == 0, ]
    z <- (found[k, c(paste0("t", 1:3), paste0("s", 1:9))] - colMeans(alike)) /
      sqrt(column_variances(alike) / nrow(alike))
    expect_figure("rankings, z of scores", abs(z), 4)
  }
})

test_that("what is added to a model is said, once", {
  build <- function(syntax) {
    ogive_model(syntax, triplet_data, TRUE, parameterization = "theta")
  }
  withr::local_options(cli.condition_width = Inf)
  expect_message(
    build(utilities), "3 constraints, as in `i1i2|t1 - i1i3|t1 + i2i3|t1",
    fixed = TRUE, class = "ogive_rankings"
  )
  expect_silent(build(c(
    utilities, sprintf("%s | 0*t1", triplets$items),
    sprintf("s%d ~ 1", c(2, 3, 5, 6, 8, 9))
  )))
  table <- quad_models[[2]]$table
  expect_setequal(table$prior[is_covariance(table) & table$row <= 12], "")
})

test_that("what is no ranking is refused", {
  circular <- triplet_data
  circular[c(3, 40), 1:3] <- rep(c(1, 0, 1), each = 2)
  expect_refusal(
    ranking_model(utilities, circular), "i1i2, i1i3, i2i3 in rows 3, 40"
  )
  circular <- quad_data
  circular[8, 1:6] <- c(1, NA, 0, 1, NA, 1)
  expect_refusal(ranking_model(utility_syntax(quads), circular), "in row 8")
  expect_refusal(
    ogive_model(utilities, triplet_data), "i2i3 an exact weighted sum.*ordered"
  )
  expect_refusal(
    ranking_model(c(utilities, "i1i2 ~ x"), cbind(triplet_data, x = 1:150)),
    "not on single comparisons"
  )
  ring <- grep("i1i3|i2i4", utility_syntax(quads), invert = TRUE, value = TRUE)
  expect_refusal(ranking_model(ring, quad_data), "incomplete")
  unseen <- cbind(triplet_data, g = 1:2)
  unseen[unseen$g == 2, 4:6] <- NA
  expect_refusal(ranking_model(utilities, unseen, group = "g"), "groups differ")
})

test_that("reports work on rankings, or say why not", {
  fit <- suppressMessages(short_fit(
    utilities, triplet_data, TRUE,
    dp = "neutral", control = list(replicates = 2),
    chains = 1, burnin = 60, sample = 30
  ))
  on_cpu <- function(f, ...) f(fit, ..., seed = 1, device = "cpu", cores = 1)
  is_ranking <- function(x) all((x$i1i2 - x$i1i3 + x$i2i3) %in% c(0, 1, NA))
  expect_true(is_ranking(on_cpu(predict, type = "imputed", ndraws = 1)[[1]]))
  expect_true(is_ranking(posterior_predict(fit, ndraws = 1, seed = 1)[[1]]))

  preferred <- on_cpu(predict, type = "probabilities")$i1i3[1:20, "1"]
  implied <- with(triplet_data[1:20, ], ifelse(i1i2 == i2i3, i1i2, NA))
  expect_equal(preferred[!is.na(implied)], implied[!is.na(implied)])
  expect_true(any(abs(preferred[is.na(implied)] - 0.5) < 0.4))
  expect_refusal(
    on_cpu(predict, replace(triplet_data[1, ], 1:3, list(0, 1, 0))), "in row 1"
  )

  p_values <- on_cpu(predictive_p_values)$overall$p_value
  expect_true(all(p_values > 0.05 & p_values < 0.95))
  expect_message(indices <- fit_indices(fit), class = "ogive_rankings")
  expect_identical(is.na(indices$estimate), 1:7 %in% 2:4)
  # Of 45 statistics 3 are redundant, and there are 24 parameters.
  expect_equal(attr(indices, "df"), 18)
  expect_refusal(omega_reliability(fit), "ranked blocks")
  expect_refusal(residuals(fit, "omitted"), "ranked blocks")
})
