# Forced choice: statements s1, s2, ... in ranked blocks, and their comparisons.

# The true values of `blocks` blocks of `size` statements, on `size` traits.
ranking_design <- function(blocks, size) {
  number <- seq_len(blocks * size)
  block <- (number - 1) %/% size
  pairs <- outer(block, block, "==") & outer(number, number, ">")
  pairs <- which(pairs, arr.ind = TRUE)
  list(
    size = size, trait = (number - 1 + block) %% size + 1,
    loading = (1 + 0.3 * sin(number)) * ifelse(number %% 5 == 2, -1, 1),
    mean = 0.4 * cos(2 * number),
    variance = ifelse(number %% size == 1, 1, 0.9 + 0.3 * cos(number)),
    first = pairs[, 2], second = pairs[, 1],
    items = sprintf("i%di%d", pairs[, 2], pairs[, 1])
  )
}

# 1 where the first statement is preferred. The traits correlate 0.3.
ranking_data <- function(design, n, seed = 1) {
  withr::local_seed(seed)
  normals <- function(columns) matrix(stats::rnorm(n * columns), n)
  traits <- normals(design$size) %*% chol(diag(0.7, design$size) + 0.3)
  utilities <- t(
    design$mean + design$loading * t(traits[, design$trait]) +
      sqrt(design$variance) * t(normals(length(design$trait)))
  )
  preferred <- utilities[, design$first] > utilities[, design$second]
  stats::setNames(as.data.frame(preferred + 0), design$items)
}

# With a latent utility for each statement, and comparisons without residuals.
utility_syntax <- function(design) {
  number <- seq_along(design$trait)
  c(
    rbind(
      sprintf("s%d =~ 1*%s", design$first, design$items),
      sprintf("s%d =~ -1*%s", design$second, design$items)
    ),
    sprintf("%s ~~ 0*%1$s", design$items),
    sprintf("t%d =~ NA*s%d", design$trait, number),
    sprintf("t%d ~~ 1*t%1$d", seq_len(design$size)),
    sprintf("s%d ~~ 1*s%1$d", number[number %% design$size == 1])
  )
}

# With the traits alone, and constraints on the comparisons' residuals.
residual_syntax <- function(design) {
  first <- design$first
  second <- design$second
  items <- design$items
  number <- seq_along(design$trait)
  inner <- intersect(first, second)
  signs <- outer(first, number, "==") - outer(second, number, "==")
  shared <- tcrossprod(signs) * upper.tri(diag(length(items)))
  at <- which(shared != 0, arr.ind = TRUE)
  common <- max.col(abs(signs[at[, 1], ] * signs[at[, 2], ]), "first")
  negative <- ifelse(shared[at] < 0, "n", "")
  variance <- function(s) {
    ifelse(s %in% common[negative == ""], paste0("P", s), sprintf("-P%dn", s))
  }
  loadings <- rbind(
    sprintf("t%d =~ start(1)*L%d*%s", design$trait[first], first, items),
    sprintf("t%d =~ start(-1)*L%dn*%s", design$trait[second], second, items)
  )
  both <- intersect(common[negative == ""], common[negative == "n"])
  c(
    loadings[order(rbind(design$trait[first], design$trait[second]))],
    sprintf("t%d ~~ 1*t%1$d", seq_len(design$size)),
    sprintf("L%d == -L%1$dn", inner),
    sprintf("%s ~~ P%dP%d*%1$s", items, first, second),
    sprintf(
      "%s ~~ start(%d)*P%d%s*%s",
      items[at[, 1]], shared[at], common, negative, items[at[, 2]]
    ),
    sprintf(
      "P%dP%d == %s + %s", first, second, variance(first), variance(second)
    ),
    sprintf("P%d == -P%1$dn", both),
    sprintf("P%d == 1", number[number %% design$size == 1])
  )
}
