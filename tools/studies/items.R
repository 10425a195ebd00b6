# Measures item types and moderated models, in CPU seconds on one core. With
# ogive installed, from the package root:
#
#   Rscript tools/studies/items.R SECTION...
#
# Sections: likelihood cost small sat interaction lms mhrm brms. `likelihood`,
# `sat` and `mhrm` need mirt, `lms` needs modsem, and `brms` needs brms and
# psychTools. If a peer belongs to another R, give its Rscript in PEER_RSCRIPT.
# Set DEVICE to fit on another device than the CPU.
library(ogive)
options(width = 120, warn = 1)
device <- Sys.getenv("DEVICE", "cpu")
twin <- new.env()
sys.source("tests/testthat/helper-items.R", twin)

# Calls a function, which must stand alone, in the peers' R.
peer <- function(f, ...) {
  file <- tempfile()
  environment(f) <- globalenv()
  saveRDS(list(deparse(f), list(...)), file, version = 2)
  other <- Sys.getenv("PEER_RSCRIPT", NA)
  if (!is.na(other)) {
    withr::local_envvar(R_HOME = NA, R_LIBS = NA, R_LIBS_SITE = NA)
  }
  system2(if (is.na(other)) "Rscript" else other, shQuote(c(
    "-e", "file <- commandArgs(TRUE); job <- readRDS(file)",
    "-e", "f <- eval(str2expression(job[[1]]))",
    "-e", "saveRDS(do.call(f, job[[2]]), file, version = 2)", file
  )))
  readRDS(file)
}

one_factor <- function(data) paste("f =~", names(data))

timed_fit <- function(..., seed = 1) {
  time <- system.time(fit <- suppressMessages(suppressWarnings(
    ocfa(..., seed = seed, device = device, cores = 1, refresh = 0)
  )))
  ess <- do.call(pmin, fit$diagnostics[c("ess_bulk", "ess_tail")])
  structure(fit, cost = data.frame(
    seconds = sum(time[1:2]), ess = min(ess),
    ms_a_draw = 1000 * sum(time[1:2]) / min(ess),
    rhat = max(fit$diagnostics$rhat),
    divergent = sum(fit$transitions$divergent),
    fit$tuning[c("transition", "replicates")],
    steps = mean(fit$transitions$steps),
    worst = fit$diagnostics$variable[which.min(ess)]
  ))
}

show_costs <- function(fits) {
  costs <- do.call(rbind, lapply(fits, attr, "cost"))
  print(cbind(costs, ratio = costs$ms_a_draw / costs$ms_a_draw[1]), digits = 3)
}

# Answers to items that a probit model would give loadings of about 0.7.
answers <- function(type, n, items, categories, seed = 1) {
  set.seed(seed)
  f <- rnorm(n)
  steps <- categories - 1
  unit <- if (type == "probit") 1 else 1.7
  loading <- unit * switch(type,
    gpcm = ,
    Rasch = 1 / sqrt(steps),
    nominal = sqrt(steps),
    1
  )
  columns <- lapply(seq(-0.7, 0.7, length.out = items), function(place) {
    cuts <- loading * (place + sqrt(2) * qnorm(seq_len(steps) / categories))
    if (type == "nominal") cuts <- cumsum(cuts) / steps
    own <- c(
      setNames(cuts, paste0("t", seq_len(steps))),
      setNames(seq_len(steps) / steps, paste0("s", seq_len(steps))),
      guess = 0.2, upper = if (type == "4PL") 0.93
    )
    twin$draw_answers(type, loading * f, own)
  })
  as.data.frame(columns, col.names = paste0("x", seq_len(items)))
}

typed_fit <- function(data, type, ...) {
  timed_fit(
    one_factor(data), data,
    itemtype = type, std.lv = TRUE, dp = "neutral", ...
  )
}

interaction_syntax <- c(
  "f =~ x1 + x2 + x3; g =~ x4 + x5 + x6; y =~ y1 + y2 + y3", "y ~ f + g + f:g"
)

# Continuous items that load about 0.8, with a product whose weight is 0.3.
interaction_data <- function(n, seed) {
  set.seed(seed)
  f <- rnorm(n)
  g <- 0.3 * f + sqrt(0.91) * rnorm(n)
  y <- 0.4 * f + 0.3 * g + 0.3 * f * g + 0.7 * rnorm(n)
  items <- cbind(f, g, y)[, rep(1:3, each = 3)] + 0.7 * rnorm(9 * n)
  setNames(as.data.frame(items), c(paste0("x", 1:6), paste0("y", 1:3)))
}

sections <- list(
  likelihood = function() {
    fits <- peer(function() {
      lsat <- as.data.frame(mirt::expand.table(mirt::LSAT7))
      Map(
        list(mirt::Science, mirt::Science, mirt::Science, lsat),
        c("graded", "gpcm", "nominal", "2PL"),
        f = function(data, type) {
          fit <- mirt::mirt(data, 1, type, verbose = FALSE)
          list(
            data = data, type = type, mirt = mirt::extract.mirt(fit, "logLik"),
            items = lapply(mirt::coef(fit)[names(data)], function(x) x[1, ])
          )
        }
      )
    })
    for (case in fits) {
      point <- unlist(unname(Map(case$items, names(case$items), f = \(x, name) {
        d <- x[grepl("^d[1-9]?$", names(x))]
        k <- seq_along(d)
        own <- setNames(-d, paste0(name, "|t", k))
        if (case$type == "gpcm") own[] <- -diff(c(0, d))
        last <- if (case$type == "nominal") max(k) else 1
        k <- seq_len(last - 1)
        c(
          setNames(x[["a1"]] * last, paste0("f=~", name)), own,
          setNames(x[sprintf("ak%d", k)] / last, sprintf("%s|s%d", name, k))
        )
      })))
      model <- ogive_model(
        one_factor(case$data), case$data,
        itemtype = case$type, std.lv = TRUE
      )
      for (device in c("cpu", "opencl")) {
        found <- log_density(
          model, point, device,
          gradient = FALSE, samples = 4096, seed = 1, cores = 1
        )
        cat(sprintf(
          "%-8s %-7s %.3f (SE %.3f), mirt %.3f\n", case$type, device,
          found$log_lik, found$se, case$mirt
        ))
      }
    }
  },
  cost = function() {
    fits <- function(types, categories) {
      lapply(setNames(nm = types), function(type) {
        typed_fit(answers(type, 1000, 20, categories), type)
      })
    }
    five <- fits(c("probit", "graded", "gpcm", "nominal"), 5)
    data <- answers("probit", 1000, 20, 5)
    items <- names(data)
    data[c("u", "v")] <- rnorm(2000)
    five$moderated <- timed_fit(
      c(paste("f =~", items), paste(items, "~ u + v + f:u + f:v")), data,
      std.lv = TRUE
    )
    show_costs(five)
    show_costs(fits(c("probit", "2PL", "Rasch", "3PL"), 2))
  },
  small = function() {
    types <- c("graded", "2PL", "3PL", "4PL", "Rasch", "gpcm", "nominal")
    cases <- expand.grid(seed = 1:3, type = types, stringsAsFactors = FALSE)
    fits <- Map(cases$type, cases$seed, f = function(type, seed) {
      data <- answers(type, 200, 4, if (endsWith(type, "PL")) 2 else 4, seed)
      typed_fit(data, type, seed = seed)
    })
    show_costs(setNames(fits, do.call(paste, cases[2:1])))
  },
  sat = function() {
    data <- peer(function() {
      key <- c(1, 4, 5, 2, 3, 1, 2, 1, 3, 1, 2, 4, 2, 1, 5, 3)
      key <- c(key, 4, 4, 1, 4, 3, 3, 4, 1, 3, 5, 1, 3, 1, 5, 4, 5)
      as.data.frame(mirt::key2binary(mirt::SAT12, key))
    })
    show_costs(lapply(
      setNames(nm = c("probit", "2PL", "3PL")), typed_fit,
      data = data
    ))
  },
  interaction = function() {
    covered <- vapply(1:200, function(seed) {
      fit <- timed_fit(
        interaction_syntax, interaction_data(300, seed),
        n.chains = 1, sample = 400, seed = seed
      )
      ends <- quantile(as.array(fit)[, , "y~f:g"], c(0.025, 0.975))
      ends[1] < 0.3 && 0.3 < ends[2]
    }, TRUE)
    cat("Covered in", sum(covered), "of", length(covered), "data sets\n")
  },
  lms = function() {
    data <- interaction_data(2000, 1)
    fit <- timed_fit(interaction_syntax, data)
    show_costs(list(fit))
    draws <- as.array(fit)[, , "y~f:g"]
    lms <- peer(function(syntax, data) {
      time <- system.time(fit <- modsem::modsem(syntax, data, method = "lms"))
      table <- modsem::parameter_estimates(fit)
      c(lms = table$est[table$rhs == "f:g"], seconds = sum(time[1:2]))
    }, paste(gsub("; ", "\n", interaction_syntax), collapse = "\n"), data)
    print(c(mean = mean(draws), sd = sd(draws), lms))
  },
  mhrm = function() {
    data <- psych::bfi[1:25]
    fit <- timed_fit(
      paste(substr(names(data), 1, 1), "=~", names(data)), data,
      itemtype = "graded", std.lv = TRUE, sample = 250
    )
    show_costs(list(fit))
    print(peer(function(data) {
      model <- mirt::mirt.model(
        "A = 1-5\nC = 6-10\nE = 11-15\nN = 16-20\nO = 21-25\nCOV = A*C*E*N*O"
      )
      system.time(mirt::mirt(
        data, model, "graded",
        method = "MHRM", SE = TRUE, verbose = FALSE
      ))
    }, data))
  },
  # The same priors in both. brms's time leaves out its compilation.
  brms = function() {
    data <- as.data.frame(psychTools::ability)
    data <- data[rowSums(!is.na(data)) > 0, ]
    fit <- timed_fit(
      one_factor(data), data,
      itemtype = "2PL", std.lv = TRUE,
      dp = ogive_priors(lambda = "lognormal(0, 1)", tau = "normal(0, 3)")
    )
    show_costs(list(fit))
    theirs <- peer(function(data) {
      long <- stats::na.omit(cbind(stack(data), person = seq_len(nrow(data))))
      fit <- brms::brm(
        brms::bf(
          values ~ a * f - t, f ~ 0 + (1 | person), a + t ~ 0 + ind,
          nl = TRUE
        ), long, brms::bernoulli(),
        c(
          brms::set_prior("lognormal(0, 1)", nlpar = "a", lb = 0),
          brms::set_prior("normal(0, 3)", nlpar = "t"),
          brms::set_prior("constant(1)", "sd", nlpar = "f")
        ),
        chains = 1, seed = 1, refresh = 0
      )
      list(
        seconds = sum(rstan::get_elapsed_time(fit$fit)),
        draws = as.matrix(fit, variable = "^b_", regex = TRUE)
      )
    }, data)
    ess <- min(apply(theirs$draws, 2, function(x) {
      c(posterior::ess_bulk(x), posterior::ess_tail(x))
    }))
    ours <- as.array(fit)[
      , , c(paste0("f=~", names(data)), paste0(names(data), "|t1"))
    ]
    gaps <- (apply(ours, 3, mean) - colMeans(theirs$draws)) / apply(ours, 3, sd)
    print(c(
      seconds = theirs$seconds, ess = ess, largest_gap_in_sds = max(abs(gaps)),
      ratio = 1000 * theirs$seconds / ess / attr(fit, "cost")$ms_a_draw
    ))
  }
)

# The first fit of a process also loads what it needs.
if (length(commandArgs(TRUE)) > 0) {
  invisible(typed_fit(answers("graded", 100, 5, 3), "graded", sample = 50))
}
for (section in commandArgs(TRUE)) {
  cat("\n==", section, "\n")
  sections[[section]]()
}
