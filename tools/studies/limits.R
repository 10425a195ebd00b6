# Times the building of models at the limits of ?ogive_limits, with the
# installed ogive.
#
#   Rscript tools/studies/limits.R

set.seed(1)
x <- function(i) paste0("x", i)
sum_of <- function(i) paste(x(i), collapse = " + ")
factors <- function(n) paste0("f", rep(1:n, each = 3), " =~ ", x(1:(3 * n)))
answers <- function(items, persons) {
  values <- sample.int(5, items * persons, replace = TRUE)
  data.frame(matrix(values, persons, dimnames = list(NULL, x(1:items))))
}
wide <- answers(2000, 200)
long <- cbind(answers(140, 10000), g = 1:200)
small <- "f =~ x1 + a*x2 + x3"

cases <- list(
  "2,000 items" = list(paste("f =~", sum_of(1:2000))),
  "200 factors" = list(factors(200), orthogonal = TRUE),
  "180 correlated factors" = list(factors(180)),
  "500 covariates" = list(c(small, paste("f ~", sum_of(4:503)))),
  "200 groups, 20 items" = list(
    paste("f =~", sum_of(1:20)),
    data = long, group = "g"
  ),
  "200 groups, 140 tied items" = list(
    paste("f =~", sum_of(1:140)),
    data = long, group = "g",
    group.equal = c("loadings", "thresholds", "intercepts", "residuals")
  ),
  "24,976 terms" = list(c(
    paste("f =~", sum_of(1:223)),
    utils::combn(x(1:223), 2, paste, collapse = " ~~ 0.001*")
  )),
  "2,000 definitions" = list(c(small, paste0("d", 1:2000, " := a + 1"))),
  "980 kB of definitions" = list(
    c(small, paste0("d", 1:490, " := a", strrep("+a", 999)))
  ),
  "2,000 items in one chain of regressions" = list(
    paste(x(2:2000), "~", x(1:1999))
  )
)

print(do.call(rbind, lapply(cases, function(case) {
  if (is.null(case[["data"]])) case$data <- wide
  gc(reset = TRUE)
  time <- system.time(model <- suppressWarnings(
    do.call(ogive::ogive_model, c(case, ordered = TRUE))
  ))
  memory <- gc()
  data.frame(
    free = max(model$table$parameter), all = nrow(model$table),
    cpu_seconds = round(sum(time[1:2]), 1),
    mb = round(sum(memory[, ncol(memory)]))
  )
})))
