# Times the identification check beside the default fit, on one core, for two
# models of 1,000 parameters. It uses the installed ogive.
#
#   Rscript tools/studies/identification.R

library(ogive)

cpu_seconds <- function(code) sum(system.time(code)[1:2])

measure <- function(items, groups, persons) {
  names <- paste0("x", seq_len(items))
  syntax <- paste("f =~", paste(names, collapse = " + "))
  data <- simulate_sem(syntax, rep(persons, groups), seed = 1)
  data <- ordinalize(data, thresholds = c(-1.2, -0.4, 0.4, 1.2), vars = names)
  model <- ogive_model(syntax, data, TRUE, group = if (groups > 1) "group")
  check <- cpu_seconds(for (i in 1:10) ogive:::warn_unidentified(model)) / 10
  fit <- cpu_seconds(suppressWarnings(
    ocfa(model, seed = 1, device = "cpu", cores = 1, refresh = 0)
  ))
  data.frame(
    items, groups,
    persons = persons * groups, parameters = max(model$table$parameter),
    check_seconds = signif(check, 2), fit_seconds = signif(fit, 3),
    percent = signif(100 * check / fit, 1)
  )
}

print(rbind(measure(200, 1, 500), measure(10, 20, 100)))
