# The variance of a sum of scores, pair by pair from bivariate probabilities.
slow_sum <- function(r, cuts, sd, same) {
  pair <- function(i, j) {
    rho <- if (same && i == j) 1 else r[i, j]
    slope <- function(k) {
      if (is.null(cuts[[k]])) sd[k] else sum(dnorm(cuts[[k]]))
    }
    if (is.null(cuts[[i]]) || is.null(cuts[[j]])) {
      return(rho * slope(i) * slope(j))
    }
    sum(outer(cuts[[i]], cuts[[j]], function(a, b) {
      bivariate_normal(a, b, rho) - pnorm(a) * pnorm(b)
    }))
  }
  sum(outer(seq_along(sd), seq_along(sd), Vectorize(pair)))
}

test_that("omega's series match the sums of bivariate probabilities", {
  withr::local_seed(1)
  # Two factors, and two items that are their own sources.
  source <- c(1, 1, 1, 1, 2, 2, 2, 3, 4)
  for (case in 1:20) {
    paths <- matrix(runif(4, -2, 2) * sample(c(1, 8), 1), 2)
    factors <- matrix(c(1, 0.6, 0.6, 1), 2)
    true <- rbind(diag(2), paths) %*% factors %*% t(rbind(diag(2), paths))
    covariance <- true + diag(c(0, 0, 1, 1))
    covariance[3, 4] <- covariance[4, 3] <- covariance[3, 4] + 0.5
    sizes <- sample(c(0, 0.3, 0.7, 0.9, 0.96, 0.98, 0.9999, 1), 7, TRUE)
    loadings <- c(sizes, 1, 1) * sample(c(-1, 1), 9, TRUE, c(0.2, 0.8))
    cuts <- lapply(sample(0:3, 9, TRUE), function(k) if (k > 0) rnorm(k))
    sd <- runif(9, 0.5, 2)
    found <- cpp_omegas(list(
      covariance = array(covariance, c(4, 4, 1)), source = source,
      loadings = cbind(loadings), sd = cbind(sd), cuts = cbind(unlist(cuts)),
      owner = rep(1:9, lengths(cuts))
    ), list(1:2))
    among_items <- function(x) {
      (x / tcrossprod(sqrt(diag(covariance))))[source, source] *
        tcrossprod(loadings)
    }
    whole <- among_items(covariance)
    diag(whole) <- 1
    expect_lt(abs(
      found[1] - slow_sum(among_items(true), cuts, sd, FALSE) /
        slow_sum(whole, cuts, sd, TRUE)
    ), 1e-7)
    expect_equal(found[2], sum(among_items(true)) / sum(whole))
  }
})
