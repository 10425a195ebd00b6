# Times the reports on 300 five-point items, with 4,000 draws scattered around
# the starting values in place of a fit's.
#
#   Rscript tools/studies/reports.R
library(ogive)
options(cli.progress_show_after = Inf)
items <- paste0("x", 1:300)
specific <- paste0("f", 1:10, " =~ ", items)
models <- list(
  "one factor" = paste("g =~", items), "ten factors" = specific,
  bifactor = c(paste("g =~", items), specific)
)
cpu <- function(code) sum(system.time(suppressMessages(code))[1:2])

rows <- lapply(names(models), function(name) {
  syntax <- models[[name]]
  data <- ordinalize(simulate_sem(syntax, 500, seed = 1), 5, seed = 1)
  model <- ogive_model(syntax, data, TRUE, orthogonal = name == "bifactor")
  free <- model$table[model$table$parameter > 0, ]
  set.seed(1)
  noise <- stats::rnorm(4000 * nrow(free), 1, 0.02)
  draws <- array(
    rep(free$value, each = 4000) * noise, c(1000, 4, nrow(free)),
    list(iteration = NULL, chain = NULL, variable = free$name)
  )
  fit <- structure(list(model = model, draws = draws), class = "ogive_fit")
  data.frame(
    model = name, standardized = cpu(standardized(fit)),
    omega_reliability = cpu(omega_reliability(fit))
  )
})
print(do.call(rbind, rows))
