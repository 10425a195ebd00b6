# False alarms and power of item_fit() and person_fit(), beside mirt's S-X2 and
# Zh on the same data. From the package root, with ogive and mirt installed:
#
#   Rscript tools/studies/item-fit.R [categories] [data sets] [first seed]
#
# If mirt belongs to another R, give that R's Rscript in MIRT_RSCRIPT.
#
# 1,000 persons answer 20 probit items that load 0.7. With guessing, a quarter
# of the answers to four hard items are the highest category, whatever the
# trait. Random responders are 50 persons who choose every category alike. The
# script fails if false alarms are clearly above 5%, or if power is below 0.8
# times mirt's. S-X2 tests the table of scores by categories, as "categories"
# does, or "rest_score" for binary items. For other items the rates of
# "rest_score" follow, as `means`.

arguments <- commandArgs(trailingOnly = TRUE)

# The other R's part: it replaces a file of answers by mirt's p-values.
if (identical(arguments[1], "--mirt")) {
  job <- readRDS(arguments[2])
  saveRDS(file = arguments[2], lapply(job, function(case) {
    fit <- mirt::mirt(case$data, 1, "graded", verbose = FALSE)
    p <- if (case$items) mirt::itemfit(fit, "S_X2")$p.S_X2
    list(
      items = p, means = p,
      persons = if (case$persons) pnorm(mirt::personfit(fit)$Zh)
    )
  }))
  quit()
}

library(ogive)

arguments <- as.integer(arguments)
categories <- c(arguments, 2)[1]
seeds <- seq(c(arguments[-(1:2)], 1)[1], length.out = c(arguments[-1], 10)[1])
persons <- 1000
items <- paste0("x", 1:20)
difficulties <- seq(-1, 1, length.out = 20)
guessed <- c(14, 16, 18, 20)
careless <- 1:50

simulate_case <- function(condition, seed) {
  set.seed(seed)
  latent <- 0.7 * rnorm(persons) +
    matrix(rnorm(persons * 20, sd = sqrt(0.51)), persons)
  cuts <- qnorm(seq_len(categories - 1) / categories)
  y <- 1 + findInterval(sweep(latent, 2, difficulties), cuts)
  y <- matrix(y, persons, dimnames = list(NULL, items))
  if (condition == "guessing") {
    y[, guessed][runif(persons * length(guessed)) < 0.25] <- categories
  }
  if (condition == "random") {
    y[careless, ] <- sample(categories, length(careless) * 20, replace = TRUE)
  }
  list(
    data = as.data.frame(y), condition = condition, seed = seed,
    items = condition != "random", persons = condition != "guessing"
  )
}

with_ogive <- function(case) {
  fit <- suppressWarnings(ocfa(
    paste("f =~", paste(items, collapse = " + ")), case$data, TRUE,
    std.lv = TRUE, n.chains = 1, burnin = 200, sample = 400, seed = case$seed,
    device = "cpu", cores = 1, refresh = 0
  ))
  table <- if (case$items) item_fit(fit, cores = 1)
  p <- function(statistic) table$p_value[table$statistic == statistic]
  list(
    items = p(if (categories > 2) "categories" else "rest_score"),
    means = p("rest_score"),
    persons = if (case$persons) person_fit(fit, cores = 1)$p_value
  )
}

with_mirt <- function(cases) {
  file <- tempfile(fileext = ".rds")
  saveRDS(cases, file)
  rscript <- Sys.getenv("MIRT_RSCRIPT", file.path(R.home("bin"), "Rscript"))
  if (nzchar(Sys.getenv("MIRT_RSCRIPT"))) {
    withr::local_envvar(
      R_HOME = NA, R_LIBS = NA, R_LIBS_SITE = NA, R_LIBS_USER = NA,
      LD_LIBRARY_PATH = NA
    )
  }
  status <- system2(rscript, c("tools/studies/item-fit.R", "--mirt", file))
  stopifnot("mirt's run failed" = status == 0)
  readRDS(file)
}

grid <- expand.grid(
  condition = c("true", "guessing", "random"), seed = seeds,
  stringsAsFactors = FALSE
)
cases <- unname(Map(simulate_case, grid$condition, grid$seed))
results <- list(mirt = with_mirt(cases), ogive = lapply(cases, with_ogive))

rate <- function(what, condition, unit, which) {
  flags <- lapply(results, function(all) {
    p <- lapply(all[grid$condition == condition], \(x) x[[unit]][which])
    unlist(p) < 0.05
  })
  data.frame(
    what, condition, unit,
    tests = length(flags$ogive), ogive = mean(flags$ogive),
    mirt = mean(flags$mirt)
  )
}
table <- rbind(
  rate("false alarms", "true", "items", TRUE),
  rate("false alarms", "guessing", "items", -guessed),
  rate("power", "guessing", "items", guessed),
  rate("false alarms", "true", "persons", TRUE),
  rate("false alarms", "random", "persons", -careless),
  rate("power", "random", "persons", careless)
)
print(table, digits = 3, row.names = FALSE)
if (categories > 2) {
  print(digits = 3, row.names = FALSE, rbind(
    rate("false alarms", "true", "means", TRUE),
    rate("power", "guessing", "means", guessed)
  ))
}

most <- qbinom(0.999, table$tests, 0.05) / table$tests
quit(status = any(ifelse(
  table$what == "power", table$ogive < 0.8 * table$mirt, table$ogive > most
)))
