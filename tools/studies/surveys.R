# Measures the adjustment for surveys. With ogive installed:
#
#   Rscript tools/studies/surveys.R [--device=cpu] [--cores=1]
#     [--replications=200] SECTION...
#
# Sections: informative clustered stratified few indices lavaan integral nhanes.
# Needs lavaan, psych, survey and NHANES.
library(ogive)
options(width = 120, cli.progress_show_after = Inf)
internal <- asNamespace("ogive")
words <- commandArgs(TRUE)
option <- function(name, default) {
  prefix <- paste0("^--", name, "=")
  c(sub(prefix, "", grep(prefix, words, value = TRUE)), default)[1]
}
hardware <- list(
  device = option("device", "cpu"), cores = as.integer(option("cores", 1))
)
replications <- seq_len(as.integer(option("replications", 200)))

fit <- function(..., dp = "neutral", seed = 1) {
  time <- system.time(result <- rlang::inject(
    ocfa(..., dp = dp, seed = seed, refresh = 0, !!!hardware)
  ))
  structure(result, cpu_s = sum(time[1:2]))
}
sds <- function(fit) sqrt(diag(vcov(fit)))
show <- function(x) print(x, digits = 3, row.names = FALSE)

# The population: four items of three categories, and a covariate.
items <- paste0("x", 1:4)
loadings <- c(1, 1.2, 0.8, 1)
cuts <- c(-0.6, 0.7)
syntax <- "f =~ x1 + x2 + x3 + x4; f ~ u"
truth <- c(
  stats::setNames(loadings[-1], paste0("f=~", items[-1])),
  "f~u" = 0.5, "f~~f" = 1,
  stats::setNames(rep(cuts, 4), paste0(rep(items, each = 2), "|t", 1:2))
)

# Schools hold 30% of the variance of the factor and of the covariate, and 10%
# of each item's own. `levels` are their standardized levels of the factor.
pupils <- function(levels, size) {
  school <- rep(seq_along(levels), each = size)
  mix <- function(share, between = rnorm(length(levels))) {
    sqrt(share) * between[school] + sqrt(1 - share) * rnorm(length(school))
  }
  u <- mix(0.3)
  f <- 0.5 * u + mix(0.3, levels)
  answers <- lapply(loadings, \(x) findInterval(x * f + mix(0.1), cuts))
  data.frame(stats::setNames(answers, items), u, school)
}

# Each gives a sample, and the arguments that describe its design.
surveys <- list(
  informative = function() {
    population <- c(
      paste0("f =~ ", loadings, "*", items), "f ~ 0.5*u"
    )
    data <- simulate_sem(population, 1000, selection = function(x) {
      0.15 + 0.85 * plogis(x$f + 0.5 * x$x2)
    })
    data[items] <- lapply(data[items], findInterval, cuts)
    list(data, sampling.weights = "weight")
  },
  clustered = function() list(pupils(rnorm(60), 15), cluster = "school"),
  # Strata are thirds of the schools by level; the best is sampled most. Pupils
  # who give x2 its lowest answer take part half as often.
  stratified = function() {
    sizes <- c(14, 20, 32)
    stratum <- rep(1:3, sizes)
    data <- pupils(qnorm((stratum - runif(sum(sizes))) / 3), 18)
    data$stratum <- stratum[data$school]
    chance <- ifelse(data$x2 == 0, 0.5, 1)
    data$weight <- 1 / (sizes[data$stratum] * chance)
    list(
      data[runif(nrow(data)) < chance, ],
      sampling.weights = "weight", cluster = "school", strata = "stratum"
    )
  },
  few = function() list(pupils(rnorm(12), 50), cluster = "school")
)

coverage <- function(survey) {
  runs <- lapply(replications, function(seed) {
    set.seed(seed)
    design <- survey()
    short <- function(...) {
      suppressWarnings(fit(
        syntax, ...,
        ordered = items, n.chains = 2, sample = 400, seed = seed
      ))
    }
    adjusted <- do.call(short, design)
    plain <- if (is.null(design$sampling.weights)) {
      internal$unadjusted_fit(adjusted)
    } else {
      short(design[[1]])
    }
    covered <- vapply(list(adjusted, plain), function(x) {
      limits <- confint(x)[names(truth), ]
      limits[, 1] <= truth & truth <= limits[, 2]
    }, logical(length(truth)))
    list(covered = covered, error = adjusted$adjustment$integration_error)
  })
  shares <- 100 * Reduce(`+`, lapply(runs, `[[`, "covered")) / length(runs)
  colnames(shares) <- c("adjusted", "plain")
  print(round(rbind(shares, pooled = colMeans(shares)), 1))
  cat("Largest integration error:", max(sapply(runs, `[[`, "error")), "\n")
}

sections <- lapply(surveys, function(survey) function() coverage(survey))

# A true model's RMSEA and score tests, with and without the design.
sections$indices <- function() {
  runs <- sapply(simplify = "array", replications, function(seed) {
    set.seed(seed)
    design <- surveys$clustered()
    sapply(list(adjusted = design, plain = design[1]), function(arguments) {
      own <- suppressWarnings(rlang::inject(fit(
        syntax, !!!arguments,
        ordered = items, n.chains = 2, sample = 200, seed = seed
      )))
      indices <- suppressWarnings(fit_indices(own))
      rmsea <- indices[indices$index == "rmsea", ]
      tests <- residuals(own, "omitted")$statistic
      c(
        rmsea = rmsea$estimate, excludes_0 = rmsea$lower > 0,
        rejected = mean(tests > qchisq(0.95, 1))
      )
    })
  })
  print(apply(runs, 1:2, mean), digits = 3)
}

# Estimates and SDs against lavaan's, in its standard errors.
against_lavaan <- function(name, ours, theirs) {
  errors <- sqrt(diag(lavaan::vcov(theirs)))
  shared <- intersect(names(errors), names(coef(ours)))
  gaps <- (coef(ours)[shared] - lavaan::coef(theirs)[shared]) / errors[shared]
  ratios <- sds(ours)[shared] / errors[shared]
  show(data.frame(
    name,
    parameters = length(shared), largest_gap = max(abs(gaps)),
    ratio = t(stats::quantile(ratios, 0:2 / 2, names = FALSE))
  ))
}

sections$lavaan <- function() {
  data <- lavaan::Demo.twolevel
  set.seed(1)
  data$weight <- exp(0.2 * data$y1 + rnorm(nrow(data), sd = 0.3))
  model <- "f =~ y1 + y2 + y3; g =~ y4 + y5 + y6; f + g ~ x1 + w1"
  for (design in list(
    list(cluster = "cluster"), list(sampling.weights = "weight"),
    list(cluster = "cluster", sampling.weights = "weight")
  )) {
    against_lavaan(
      toString(names(design)), rlang::inject(fit(model, data, !!!design)),
      rlang::inject(lavaan::sem(
        model, data, !!!design,
        estimator = "MLR", meanstructure = TRUE
      ))
    )
  }
}

# Equal weights call for the fixed rule, and for the exact posterior.
sections$integral <- function() {
  data <- cbind(psych::bfi[1:25], weight = 1)
  traits <- paste(substr(names(data), 1, 1), "=~", names(data))
  models <- list(
    one_factor = list(traits[16:20], data),
    five_factors = list(traits[1:25], data),
    wrong = list(paste("f =~", names(data)[c(1:5, 21:25)]), data[1:500, ]),
    residuals = list(c(traits[16:20], "N1 ~~ N2"), data[1:300, ])
  )
  for (name in names(models)) {
    run <- function(...) rlang::inject(fit(!!!models[[name]], TRUE, ...))
    exact <- run()
    weighted <- run(sampling.weights = "weight")
    rule <- internal$unadjusted_fit(weighted)
    show(data.frame(
      name, weighted$tuning[c("method", "replicates")],
      stated = weighted$adjustment$integration_error,
      largest_gap = max(abs(coef(rule) - coef(exact)) / sds(exact)),
      ratio = t(range(sds(rule) / sds(exact))),
      cpu_s = attr(weighted, "cpu_s"), exact_cpu_s = attr(exact, "cpu_s")
    ))
  }
}

sections$nhanes <- function() {
  data <- NHANES::NHANESraw
  data$mental <- findInterval(data$DaysMentHlthBad, c(1, 14))
  data$physical <- findInterval(data$DaysPhysHlthBad, c(1, 14))
  data$decades <- (data$Age - 50) / 10
  whole <- survey::svydesign(
    ~SDMVPSU,
    strata = ~SDMVSTRA, weights = ~WTMEC2YR, data = data, nest = TRUE
  )
  design <- whole[data$Age >= 20 & data$WTMEC2YR > 0, ]
  adults <- design$variables
  ordinal <- c(
    "Depressed", "LittleInterest", "mental", "SleepTrouble", "HealthGen",
    "physical"
  )
  model <- c(
    "mood =~ Depressed + LittleInterest + mental + SleepTrouble",
    "body =~ HealthGen + physical + SleepTrouble",
    "mood + body ~ decades + Gender"
  )
  run <- function(...) fit(model, ..., ordered = ordinal)
  fits <- list(
    design = run(design = design),
    columns = run(
      adults[rev(seq_len(nrow(adults))), ],
      sampling.weights = "WTMEC2YR", cluster = "SDMVPSU", strata = "SDMVSTRA"
    ),
    jackknife = run(design = survey::as.svrepdesign(design)),
    plain = run(adults)
  )
  print(fits$design)
  print(fit_indices(fits$design))
  for (name in names(fits)) {
    scale <- sds(fits$design)
    show(data.frame(
      name,
      largest_gap = max(abs(coef(fits[[name]]) - coef(fits$design)) / scale),
      ratio = t(range(sds(fits[[name]]) / scale)),
      cpu_s = attr(fits[[name]], "cpu_s")
    ))
  }

  # One item's probit regression is a model that the survey package fits too.
  ours <- fit("Depressed ~ decades + Gender", design = design, ordered = TRUE)
  theirs <- survey::svyolr(
    Depressed ~ decades + Gender, design,
    method = "probit"
  )
  show(data.frame(
    parameter = names(coef(ours)), ours = coef(ours), svyolr = coef(theirs),
    sd = sds(ours), se = sqrt(diag(vcov(theirs)))
  ))
}

for (name in grep("^--", words, value = TRUE, invert = TRUE)) {
  cat("\n==", name, "\n")
  sections[[match.arg(name, names(sections))]]()
}
