# Slow twins of the casewise pass, on a grid of one or two factors.

# A fit of one factor or two, with missing answers, an empty row and persons who
# give only the lowest answer. Each is made once.
grid_fit <- local({
  fits <- list()
  function(factors, n = 150, sample = 100) {
    key <- paste(factors, n, sample)
    if (is.null(fits[[key]])) {
      syntax <- c("f =~ x1 + x2 + x3 + x4", "g =~ x5 + x6 + x7")[1:factors]
      population <- c(syntax, if (factors == 2) "f ~~ 0.5*g")
      data <- ordinalize(simulate_sem(population, n, seed = 1), 3, seed = 1)
      data[1:3, ] <- 1
      data$x2 <- data$x2 > 1
      data[4, ] <- NA
      data$x1[5:20] <- NA
      fits[[key]] <<- short_fit( # nolint: object_usage_linter.
        syntax, data, TRUE,
        dp = c(lambda = "normal(1,.5)"), sample = sample
      )
    }
    fits[[key]]
  }
})

# The grid's `nodes`, and each person's `mass` on them at one draw. The masses
# add up to the person's likelihood.
grid_posterior <- function(model, draw, step = 0.4) {
  view <- person_moments( # nolint: object_usage_linter.
    model, draw[!duplicated(free_parameters(model))], 1
  )
  latent <- which(model$variables$kind == "latent")
  z <- as.matrix(expand.grid(rep(list(seq(-6, 6, step)), length(latent))))
  nodes <- z %*% chol(view$covariance[latent, latent])
  prior <- exp(rowSums(dnorm(z, log = TRUE))) * step^length(latent)
  mass <- matrix(prior, nrow(z), nrow(model$responses))
  categories <- list()
  for (j in item_columns(model)) {
    cuts <- c(-Inf, view$thresholds$value[view$thresholds$row == j], Inf)
    below <- pnorm(outer(-drop(nodes %*% view$paths[j, latent]), cuts, "+"))
    categories[[j]] <- below[, -1] - below[, -length(cuts)]
    answer <- model$responses[, j]
    seen <- !is.na(answer)
    mass[, seen] <- mass[, seen] * categories[[j]][, answer[seen]]
  }
  list(nodes = nodes, mass = mass, categories = categories)
}

# The same at each of a fit's draws, reduced by `f`.
over_grids <- function(fit, f, ndraws = NULL) {
  draws <- spaced_draws(fit, ndraws)
  lapply(seq_len(nrow(draws)), function(i) {
    f(grid_posterior(fit$model, draws[i, ]))
  })
}

grid_log_lik <- function(fit) {
  do.call(rbind, over_grids(fit, function(grid) log(colSums(grid$mass))))
}

# Each person's posterior mean of the columns that `of` makes of a grid.
grid_mean <- function(fit, of, ndraws = NULL) {
  means <- over_grids(fit, ndraws = ndraws, function(grid) {
    crossprod(grid$mass, of(grid)) / colSums(grid$mass)
  })
  Reduce(`+`, means) / length(means)
}

# A fit whose draws all equal the model's starting values.
still_fit <- function(model, draws = 1000) {
  free <- model$table[model$table$parameter > 0, ]
  structure(class = "ogive_fit", list(
    model = model,
    draws = array(
      rep(free$value, each = draws), c(draws, 1, nrow(free)),
      list(iteration = NULL, chain = NULL, variable = free$name)
    ),
    settings = list(seed = 1L, chains = 1L, sample = draws, prisamp = FALSE)
  ))
}
