# Each person's mean latent responses and their SDs, from the sequential twin's
# weighted draws.
twin_responses <- function(model, person, count = 20000) {
  view <- person_view(model, start_point(model), person)
  root <- t(chol(view$covariance[view$items, view$items]))
  innovations <- matrix(0, count, nrow(root))
  weight <- 1
  for (j in seq_len(nrow(root))) {
    mean <- drop(innovations %*% root[j, ])
    a <- (view$lower[j] - mean) / root[j, j]
    b <- (view$upper[j] - mean) / root[j, j]
    weight <- weight * answer_likelihood(a, b, 0, 1)
    innovations[, j] <- if (a[1] == b[1]) {
      a
    } else {
      qnorm(runif(count, pnorm(a), pnorm(b)))
    }
  }
  found <- cov.wt(tcrossprod(innovations, root), weight)
  list(mean = view$mean[view$items] + found$center, sd = sqrt(diag(found$cov)))
}

response_models <- function() {
  data <- survey_data(8)
  data$x1[1] <- data$y[c(1, 12)] <- NA
  list(
    scores = crowded_model(),
    sequential = suppressWarnings(ogive_model(
      "f =~ x1 + x2 + x3; x4 ~ f + start(0.4)*x1 + u; y ~ start(0.5)*x4", data,
      paste0("x", 1:4),
      group = "group", allow_constant = TRUE
    ))
  )
}

all_responses <- function(model, draws, device = "cpu") {
  map_responses(
    model, spaced_draws(still_fit(model, draws)),
    function(i, sampled, expected) list(sampled = sampled, expected = expected),
    1L, choose_hardware(device)
  )
}

for (method in estimators) {
  test_that(paste("latent responses have their moments under", method), {
    withr::local_seed(1)
    model <- response_models()[[method]]
    found <- all_responses(model, 1000)
    for (person in c(1, 5, 12)) {
      twin <- twin_responses(model, person)
      of <- function(field) sapply(found, function(x) x[[field]][person, ])
      unit <- pmax(twin$sd, 1e-6)
      expect_lt(max(abs(rowMeans(of("expected")) - twin$mean) / unit), 0.06)
      expect_lt(max(abs(rowMeans(of("sampled")) - twin$mean) / unit), 0.14)
      expect_lt(max(abs(apply(of("sampled"), 1, sd) - twin$sd) / unit), 0.12)
    }
  })

  test_that(paste("latent responses give the answers back under", method), {
    model <- response_models()[[method]]
    sampled <- all_responses(model, 1)[[1]]$sampled
    for (g in 1:2) {
      draw <- model$table$value[model$table$parameter > 0]
      cuts <- implied_moments(model, g, "thresholds")(draw)$thresholds
      answers <- model$responses[model$group == g, item_columns(model)]
      cut <- simulate_answers(model, sampled[model$group == g, ], cuts)
      expect_equal(cut[!is.na(answers)], answers[!is.na(answers)])
    }
  })

  test_that(paste("a device gives the same latent responses under", method), {
    skip_without_opencl()
    model <- response_models()[[method]]
    expect_figure("latent responses on a device", relative_error(
      unlist(all_responses(model, 3, "opencl")), unlist(all_responses(model, 3))
    ), 1e-9)
  })
}
