# How often a fit reports the highest mode, and what the search costs. From the
# package root, with ogive and psych installed:
#
#   Rscript tools/studies/modes.R [two] [one] [cost]
#
# two: 100 data sets with two modes. one: 100 data sets from true models.

study <- new.env(parent = asNamespace("ogive"))
for (helper in c("calibration", "modes")) {
  sys.source(sprintf("tests/testthat/helper-%s.R", helper), study)
}
sections <- commandArgs(TRUE)
if (length(sections) == 0) sections <- c("two", "one", "cost")
options(cli.progress_show_after = Inf, width = 120)

# The fit, with the classes of its warnings.
fit_quietly <- function(syntax, data, ordinal, seed) {
  classes <- character()
  identification <- list(
    list(), list(std.lv = TRUE), list(dp = "neutral")
  )[[1 + seed %% 3]]
  fit <- withCallingHandlers(
    do.call(ogive::ocfa, c(identification, list(
      syntax, data, ordinal,
      n.chains = 2, sample = 200, seed = seed, device = "cpu", cores = 1
    ))),
    warning = function(w) {
      classes <<- c(classes, class(w)[1])
      invokeRestart("muffleWarning")
    }
  )
  list(fit = fit, warned = "ogive_modes" %in% classes)
}

# The maximum of the likelihood from a start on one cluster, by code that shares
# nothing with the search: factanal(), or quadrature for ordinal items.
maximum_from <- function(data, strong, ordinal) {
  found <- study$factanal_from(data, strong)
  if (!ordinal) {
    return(found)
  }
  nodes <- seq(-4.5, 4.5, length.out = 41)
  weights <- proportions(stats::dnorm(nodes))
  cuts <- lapply(data, function(x) {
    stats::qnorm(c(0, cumsum(table(x)) / length(x)))
  })
  answers <- lapply(data, function(x) as.integer(factor(x)))
  terms <- function(j, x) {
    below <- stats::pnorm(outer(cuts[[j]] * cosh(x), nodes * sinh(x), "-"))
    log(pmax(diff(below), 1e-300))[answers[[j]], ]
  }
  joint <- function(x) exp(Reduce(`+`, Map(terms, seq_along(x), x)))
  gradient <- function(x) {
    shares <- proportions(t(t(joint(x)) * weights), 1)
    vapply(seq_along(x), function(j) {
      sum(shares * (terms(j, x[j] + 1e-5) - terms(j, x[j] - 1e-5))) / 2e-5
    }, 0)
  }
  best <- stats::optim(
    atanh(ifelse(names(data) %in% strong, 0.8, 0.15)),
    function(x) sum(log(joint(x) %*% weights)), gradient,
    method = "BFGS", control = list(fnscale = -nrow(data))
  )
  list(loadings = abs(tanh(best$par)), log_lik = best$value)
}

# One factor on two clusters, drawn again until the likelihood has two maxima.
two_modes <- function(seed) {
  set.seed(seed)
  ordinal <- seed %% 2 == 0
  repeat {
    sizes <- c(sample(3:4, 1), sample(4:8, 1))
    data <- study$cluster_data(
      sample(c(300, 500, 800), 1), sizes,
      stats::runif(2, c(0.75, 0.55), c(0.92, 0.75)), stats::runif(1, 0.1, 0.35),
      if (ordinal) sample(c(2, 3, 5), 1) else 0
    )
    maxima <- lapply(split(names(data), rep(1:2, sizes)), function(strong) {
      maximum_from(data, strong, ordinal)
    })
    if (max(abs(maxima[[1]]$loadings - maxima[[2]]$loadings)) > 0.2) break
  }
  result <- fit_quietly(
    study$on_one_factor(sample(names(data))), data, ordinal, seed
  )
  draws <- ogive::standardized(result$fit, ndraws = 50, summary = FALSE)
  loadings <- colMeans(abs(draws[, paste0("f=~", names(data))]))
  nearest <- which.min(vapply(maxima, function(x) {
    sum((x$loadings - loadings)^2)
  }, 0))
  data.frame(
    seed, ordinal,
    lead = maxima[[nearest]]$log_lik - maxima[[3 - nearest]]$log_lik,
    warned = result$warned
  )
}

# One to three factors of three to eight items, some of them reverse-keyed.
one_mode <- function(seed) {
  set.seed(seed)
  ordinal <- seed %% 2 == 0
  sizes <- sample(3:8, sample(3, 1), TRUE)
  factor <- rep(seq_along(sizes), sizes)
  loadings <- stats::runif(length(factor), 0.45, 0.85) *
    sample(c(1, -1), length(factor), TRUE, c(0.8, 0.2))
  items <- paste0("x", seq_along(factor))
  population <- c(
    sprintf("f%d =~ %f*%s", factor, loadings / sqrt(1 - loadings^2), items),
    sprintf("f1 ~~ 0.4*f%d", seq_along(sizes)[-1])
  )
  data <- ogive::simulate_sem(population, sample(c(200, 400, 800), 1))
  if (ordinal) data <- ogive::ordinalize(data, sample(c(2, 3, 5), 1))
  syntax <- sample(sprintf("f%d =~ %s", factor, items))
  data.frame(seed, warned = fit_quietly(syntax, data, ordinal, seed)$warned)
}

if ("two" %in% sections) {
  rows <- do.call(rbind, lapply(1:100, two_modes))
  print(table(higher = rows$lead > 0, warned = rows$warned, rows$ordinal))
  print(rows[rows$lead < 0, ])
  print(summary(abs(rows$lead)))
}
if ("one" %in% sections) {
  rows <- do.call(rbind, lapply(101:200, one_mode))
  cat("Warned of a second mode:", sum(rows$warned), "of", nrow(rows), "\n")
  print(rows[rows$warned, ])
}
if ("cost" %in% sections) {
  traits <- c("A", "C", "E", "N", "O")
  model <- ogive::ogive_model(
    paste0(rep(traits, each = 5), "f =~ ", rep(traits, each = 5), 1:5),
    psych::bfi, TRUE
  )
  cpu <- function(code) sum(system.time(code)[c("user.self", "sys.self")])
  whole <- cpu(fit <- ogive::ocfa(model, seed = 1, device = "cpu", cores = 1))
  search <- cpu(eval(envir = list2env(list(fit = fit), study), quote(find_modes(
    fit$model, engine_input(fit$model), fit$settings, choose_hardware("cpu")
  ))))
  cat(sprintf(
    "bfi: the search takes %.2f of %.1f CPU seconds, and adds %.1f%%\n",
    search, whole, 100 * search / (whole - search)
  ))
}
