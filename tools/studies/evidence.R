# Measures marginal likelihoods and Savage-Dickey ratios. From the package's
# folder, with ogive installed:
#
#   Rscript tools/studies/evidence.R [--cores=2] [--seeds=6] SECTION...
#
# Sections: grid constants seeds noise ratios factors. Needs bridgesampling and
# psych.
library(ogive)
options(width = 120, cli.progress_show_after = Inf, warn = 1)
internal <- asNamespace("ogive")
helpers <- new.env()
sys.source("tests/testthat/helper-evidence.R", helpers)
words <- commandArgs(TRUE)
option <- function(name, default) {
  prefix <- paste0("^--", name, "=")
  c(sub(prefix, "", grep(prefix, words, value = TRUE)), default)[1]
}
cores <- as.integer(option("cores", 2))
seeds <- seq_len(as.integer(option("seeds", 6)))
bfi <- psych::bfi
traits <- paste(substr(names(bfi)[1:25], 1, 1), "=~", names(bfi)[1:25])

fit_to <- function(model, data, ..., ordered = TRUE, dp = "neutral", seed = 1) {
  suppressMessages(ocfa(
    model, data, ordered, ...,
    dp = dp, seed = seed, device = "cpu", cores = cores, refresh = 0
  ))
}

marginal <- function(fit, ...) {
  warned <- character()
  time <- system.time(found <- withCallingHandlers(
    bridgesampling::bridge_sampler(fit, ..., device = "cpu", cores = cores),
    ogive_warning = function(w) {
      warned <<- c(warned, class(w)[1])
      invokeRestart("muffleWarning")
    }
  ))
  data.frame(
    logml = found$logml, se = found$se, t(found$errors),
    cpu_s = sum(time[1:2]), warned = toString(warned)
  )
}

rows_of <- function(x, f) do.call(rbind, lapply(x, f))

show <- function(table) {
  numbers <- vapply(table, is.numeric, TRUE)
  table[numbers] <- round(table[numbers], 3)
  print(table, digits = 10)
}

sections <- list()

sections$grid <- function() {
  ways <- helpers$sign_conventions
  for (effects in list(c(0.9, 0.7, 1.1), c(0.1, 0.9, 1.1))) {
    data <- helpers$evidence_data(effects)
    # A weak marker's prior has a narrow peak, which needs the fine grid.
    grid <- helpers$grid_marginals(data, ways, step = 0.04)
    found <- rows_of(ways, \(x) marginal(helpers$convention_fit(x, data)))
    cat("Effects:", effects, "\n")
    show(cbind(grid, off = found$logml - grid, found[c("se", "warned")]))
  }
}

sections$constants <- function() {
  for (dp in c("blavaan", "neutral")) {
    cat("Priors:", dp, "\n")
    show(rows_of(helpers$constant_cases, function(case) {
      model <- helpers$constant_model(case, dp)
      known <- length(internal$unnormalized_rows(model)) == 0
      data.frame(
        known, internal$prior_integral(model, 1, known),
        truth = case$truth
      )
    }))
  }
}

sections$seeds <- function() {
  models <- list(
    one = list(traits[16:20], bfi),
    groups = list(
      traits[16:20], bfi,
      group = "gender", group.equal = c("loadings", "thresholds", "intercepts"),
      group.partial = "N1|t1"
    ),
    five = list(traits, bfi)
  )
  for (name in names(models)) {
    found <- rows_of(seeds, function(seed) {
      arguments <- c(models[[name]], seed = seed)
      time <- system.time(fit <- do.call(fit_to, arguments))
      cbind(marginal(fit), fit_cpu_s = sum(time[1:2]))
    })
    cat(name, ": the SD over seeds is", signif(stats::sd(found$logml), 2), "\n")
    show(found)
  }
}

sections$noise <- function() {
  fit <- fit_to(traits[16:20], bfi[1:500, ])
  samples <- c(4, 8, 16, 64, 256)
  found <- rows_of(samples, function(n) marginal(fit, person_samples = n))
  show(cbind(samples, found))
}

sections$ratios <- function() {
  data <- bfi[1:500, ]
  scalar <- c("loadings", "thresholds", "intercepts")
  cases <- list(
    list("N3 ~~ b*N5"), list("N2 ~~ b*N5"),
    list("N =~ b*A1; A =~ A2 + A1 + A3"),
    list("N ~ b*age"), list("N1 ~~ N2 + b*N3; N2 ~~ N3"),
    list("N ~ c(0, b)*1", group = "gender", group.equal = scalar)
  )
  data$age <- (data$age - 30) / 10
  for (dp in c("neutral", "blavaan")) {
    cat("Priors:", dp, "\n")
    show(rows_of(cases, function(case) {
      fits <- lapply(c("b", "0"), function(b) {
        syntax <- c(traits[16:20], sub("\\bb\\b", b, case[[1]]))
        do.call(fit_to, c(list(syntax, data, dp = dp), case[-1]))
      })
      both <- rows_of(fits, marginal)
      data.frame(
        test = case[[1]], bridge = -diff(both$logml),
        bridge_se = sqrt(sum(both$se^2)),
        savage_dickey(fits[[1]], "b")[c("log_bf", "se", "at_least")]
      )
    }))
  }
}

sections$factors <- function() {
  data <- bfi[1:500, c(6:10, 16:20)]
  cases <- expand.grid(reversed = c(FALSE, TRUE), factors = 1:2)
  show(cbind(cases, rows_of(seq_len(nrow(cases)), function(i) {
    marginal(oefa(
      if (cases$reversed[i]) rev(data) else data, cases$factors[i], TRUE,
      seed = 1, device = "cpu", cores = cores, refresh = 0
    ))
  })))
}

for (name in intersect(words, names(sections))) sections[[name]]()
