log_prior_at <- function(model, points) {
  log_density(
    model, points, "cpu",
    gradient = FALSE, samples = 1, seed = 1, cores = 1
  )$log_prior
}

log_jacobian <- function(f, x) {
  values <- apply(stencil(x, 1e-6), 2, function(y) f(setNames(y, names(x))))
  c(determinant(central_differences(values, 1e-6))$modulus)
}

for (name in names(neutral_cases)) {
  case <- neutral_cases[[name]]

  test_that(paste("the density is the manual's, with constants, in", name), {
    model <- neutral_model(case)
    withr::local_seed(1)
    errors <- replicate(5, {
      z <- rnorm(case$size, 0, 0.7)
      log_prior_at(model, neutral_truth(case, z)) - sum(dnorm(z, log = TRUE)) +
        log_jacobian(function(z) neutral_truth(case, z), z)
    })
    expect_figure("error of the neutral log prior", abs(errors), 1e-6)
  })

  test_that(paste("draws from the prior have its quartiles in", name), {
    direct <- withr::with_seed(1, t(replicate(2000, neutral_truth(case))))
    direct <- array(direct, c(2000, 1, ncol(direct)), list(
      NULL, NULL, colnames(direct)
    ))
    run <- run_sampler(
      neutral_model(case), "sequential",
      sample = 4000L, prisamp = TRUE
    )
    z <- quartile_z(quartiles_of(run$draws), quartiles_of(direct))
    expect_figure("|z|, neutral prior quartiles", abs(z), 4)
  })
}

# Two models have one prior if its density follows the change of variables,
# which moves each variable's origin and unit to those that the second fixes.
expect_same_prior <- function(first, second, unit = NULL) {
  key <- function(model) {
    table <- model$table
    ends <- cbind(table$lhs, table$rhs)
    ends[table$op == "~~", ] <- t(apply(ends[table$op == "~~", ], 1, sort))
    paste(ends[, 1], table$op, ends[, 2], model$groups[table$group])
  }
  table <- first$table
  there <- second$table[match(key(first), key(second)), ]
  ends <- stacked_index(first, cbind(table$row, table$col), table$group)
  ends[table$op %in% c("|", "~1"), 2] <- 0
  size <- nrow(first$variables) * length(first$groups)
  powers <- outer(ends[, 1], seq_len(size), "==") +
    ifelse(table$kind == "path", -1, 1) * outer(ends[, 2], seq_len(size), "==")
  leader <- match(there$parameter, there$parameter)
  tied <- there$parameter > 0 & table$kind != "intercept"
  fixed <- there$parameter == 0 & there$value != 0
  own <- which(rep(first$variables$kind, length(first$groups)) %in%
    c("continuous", "covariate"))
  names <- rep(first$variables$name, length(first$groups))
  carry <- function(x) {
    value <- drop(row_values(first, rbind(x[free_parameters(first)])))
    logs <- qr.solve(
      rbind(
        powers[fixed, ], (powers - powers[leader, ])[tied, ], diag(size)[own, ]
      ),
      c(
        log((there$value / value)[fixed]), log((value[leader] / value)[tied]),
        log(ifelse(names[own] %in% names(unit), unit[names[own]], 1))
      )
    )
    value <- value * exp(drop(powers %*% logs))
    shift <- value[table$name == "f~1.g3"]
    if (length(shift) == 1) {
      value[table$op == "~1" & table$lhs == "f"] <-
        value[table$op == "~1" & table$lhs == "f"] - shift
      moved <- which(table$op == "|" | (table$op == "~1" & table$lhs != "f" &
        table$parameter > 0))
      value[moved] <- value[moved] + ifelse(table$op[moved] == "|", -1, 1) *
        shift * value[match(paste0("f=~", table$lhs[moved]), table$name)]
    }
    setNames(value, there$name)[names(start_point(second))]
  }
  gaps <- apply(1 + random_offsets(first, 3, 0.03), 2, function(change) {
    x <- start_point(first) * change + 0.01
    log_prior_at(second, carry(x)) + log_jacobian(carry, x) -
      log_prior_at(first, x)
  })
  expect_figure("change of the neutral log prior", abs(gaps - gaps[1]), 1e-5)
}

test_that("no marker, std.lv, order of items or unit changes the prior", {
  data <- survey_data()
  build <- function(syntax, ..., rows = data) {
    ogive_model(syntax, rows, paste0("x", 1:9), dp = "neutral", ...)
  }
  syntax <- c(
    "f =~ x1 + x2 + x3 + y; g =~ x4 + x5 + x6 + x3; h =~ x7 + x8 + x9",
    "s =~ f + g + h; s ~ u + v; z ~ g + u; x1 ~~ y"
  )
  first <- build(syntax)
  expect_same_prior(first, build(syntax, std.lv = TRUE))
  expect_same_prior(first, build(c(
    "h =~ x9 + x8 + x7; g =~ x6 + x3 + x4 + x5; f =~ y + x3 + x2 + x1",
    "s =~ h + f + g; s ~ v + u; z ~ u + g; x1 ~~ y"
  )))
  unit <- c(y = 1000, z = 0.01, u = 30)
  data[names(unit)] <- Map(`*`, data[names(unit)], unit)
  expect_same_prior(first, build(syntax, rows = data), unit = unit)
})

test_that("no reference group changes the prior", {
  data <- survey_data()
  data$group <- rep(c("a", "b", "c"), 100)
  build <- function(order, ...) {
    ogive_model(
      "f =~ x1 + x2 + x3 + y; x1 ~~ y", data, paste0("x", 1:3),
      group = "group", group.label = order, dp = "neutral", ...,
      group.equal = c(
        "thresholds", "loadings", "intercepts", "residual.covariances"
      )
    )
  }
  first <- build(c("a", "b", "c"))
  expect_same_prior(first, build(c("c", "a", "b")))
  expect_same_prior(first, build(c("c", "b", "a"), std.lv = TRUE))
})

test_that("a prior of the user's keeps its meaning among neutral ones", {
  build <- function(prior) {
    syntax <- sprintf("f =~ x1 + prior('%s')*x2 + x3 + x4", prior)
    ogive_model(syntax, one_factor_answers(), TRUE, dp = "neutral")
  }
  model <- build("normal(2,0.5)")
  x <- start_point(model)
  expect_equal(
    log_prior_at(model, x) - log_prior_at(build("normal(0,3)"), x),
    dnorm(x[["f=~x2"]], 2, 0.5, TRUE) - dnorm(x[["f=~x2"]], 0, 3, TRUE)
  )
  draws <- run_sampler(model, "sequential", prisamp = TRUE)$draws
  z <- quartiles_of(draws[, , "f=~x2", drop = FALSE])
  expect_lt(max(abs(z$value - qnorm(quartile_probs, 2, 0.5)) / z$error), 4)
})

test_that("a fit names its priors, and update() keeps them", {
  fit <- one_factor_fit(dp = "neutral")
  expect_output(print(fit), "Priors +neutral\n")
  expect_output(print(summary(fit)), "x2 .* neutral")
  changed <- update(fit, add = "x1 ~~ prior('beta(2,2)')*x2", do.fit = FALSE)
  expect_equal(describe_priors(changed), "neutral and as given")
  expect_equal(describe_priors(one_factor_fit()$model), "blavaan's")
})

test_that("the user's scales replace the sample's, and must be of use", {
  data <- survey_data()
  build <- function(...) {
    ogive_model("y ~ u; z ~ u", data, dp = ogive_priors(base = "neutral", ...))
  }
  model <- build(scales = list(y = c(5, 2)))
  expect_equal(model$prior_scales$mean, c(5, mean(data$z)))
  expect_equal(model$prior_scales$sd, c(2, sd(data$z)))
  expect_refusal(build(scales = list(yy = c(5, 2))), "yy.*nearest")
  for (bad in list(c(y = 1), list(c(0, 1)), list(y = c(0, 0)), list(y = NA))) {
    expect_refusal(build(scales = bad), "mean and a")
  }
})

test_that("a stated path into a marked factor leaves its residual a prior", {
  for (path in c("prior('normal(0,0.5)')", "1")) {
    model <- ogive_model(
      sprintf("f =~ x1 + x2 + x3; f ~ %s*u", path), survey_data(30),
      paste0("x", 1:3),
      dp = "neutral", parameterization = "theta"
    )
    variance <- run_sampler(model, "auto", prisamp = TRUE)$draws[, , "f~~f"]
    # The marker's effect through the residual alone is a uniform correlation.
    share <- sqrt(variance / (1 + variance))
    expect_lt(abs(mean(share) - 0.5), 4 * posterior::mcse_mean(share))
  }
})
