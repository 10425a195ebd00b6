# Gives ogive the models in the help pages of lavaan, semTools and blavaan, with
# only the function's name changed, and compares it with lavaan's own table.
# From the package root:
#
#   Rscript tools/checks/lavaan-corpus.R gather FILE [blavaan's source folder]
#   Rscript tools/checks/lavaan-corpus.R check FILE [first call] [last call]
#
# `gather` runs the examples, and needs no ogive, so it can use another R with
# another lavaan. It need not have blavaan, whose calls go to lavaan. `check`
# fails at an error that is not ogive's, or if under 97% of the models agree.

counterparts <- c(
  cfa = "ocfa", sem = "osem", growth = "ogrowth", lavaan = "olavaan",
  bcfa = "ocfa", bsem = "osem", bgrowth = "ogrowth", blavaan = "olavaan"
)

# semTools hands lavaan its own internal parts, so ogive is given that fit.
is_internal <- function(arguments) any(grepl("^slot", names(arguments)))

# A statement is given up after so many fits, as it is then a simulation.
statement_fits <- 10
statement_seconds <- 10

`%||%` <- function(x, y) if (is.null(x)) y else x

quietly <- function(code) {
  utils::capture.output(
    result <- try(suppressWarnings(suppressMessages(code)), silent = TRUE)
  )
  result
}

failed <- function(x) inherits(x, "try-error")

# Gathering ----

# lavaan's functions as they are `originals`, and the `cases` so far.
found <- new.env()

# What lavaan makes of a call to one of its functions or blavaan's.
run_lavaan <- function(name, arguments, own = list()) {
  if (startsWith(name, "b")) {
    known <- c(names(formals(found$originals$lavaan)), names(lavOptions()))
    arguments <- arguments[names(arguments) %in% setdiff(known, "test")]
    arguments$parameterization <- "theta"
  }
  slow <- vapply(arguments, function(x) {
    is.character(x) && any(grepl("^(boot|bollen)", x))
  }, TRUE)
  kept <- !slow & !chartr("_", ".", names(arguments)) %in% names(own)
  # The functions read their own name from the call.
  do.call(
    sub("^b", "", name), c(arguments[kept], own),
    envir = list2env(found$originals, parent = globalenv())
  )
}

# A function that notes its call, and passes it on.
recorder <- function(name) {
  force(name)
  function(model = NULL, data = NULL, ...) {
    arguments <- Filter(Negate(is.null), list(model = model, data = data, ...))
    if (isTRUE(found$busy)) {
      return(do.call(found$originals[[name]], arguments))
    }
    found$fits <- found$fits + 1
    if (found$fits > statement_fits) invokeRestart("give_up")
    found$busy <- TRUE
    on.exit(found$busy <- FALSE)
    fit <- run_lavaan(name, arguments)
    if (is_internal(arguments)) {
      record(name, list(model = fit), fit)
    } else {
      record(name, arguments, comparable_fit(name, arguments, fit))
    }
    fit
  }
}

# lavaan's model with intercepts, under the parameterization that ogive takes.
comparable_fit <- function(name, arguments, fit) {
  own <- list(do.fit = FALSE, se = "none", test = "none")
  if (!is.null(arguments[["data"]])) own$meanstructure <- TRUE
  if (endsWith(name, "lavaan") && !fit@Options$meanstructure) {
    own$int.ov.free <- TRUE
  }
  model <- arguments[["model"]]
  if (is.character(model) && !any(grepl("~*~", model, fixed = TRUE))) {
    own$parameterization <- arguments[["parameterization"]] %||% "theta"
  }
  run_lavaan(name, arguments, own)
}

# Keep a call, unless it has the table and the options of an earlier one.
record <- function(name, arguments, fit) {
  reference <- lavaan_description(fit)
  table <- reference$table
  ties <- match(table$label, table$label) * (table$label != "")
  model <- paste(collapse = " ", sort(paste(
    table$lhs, table$op, table$rhs, table$block, ties,
    ifelse(table$free > 0 | table$exo > 0, NA, table$ustart)
  )))
  key <- paste(model, name, toString(sort(names(arguments))))
  if (!key %in% found$keys) {
    found$keys <- c(found$keys, key)
    found$models <- union(found$models, model)
    found$cases <- c(found$cases, list(list(
      page = found$page, model = match(model, found$models), name = name,
      arguments = arguments, reference = reference
    )))
  }
}

# The statements of a page's examples that may fit a model or lead up to one.
statements <- function(page) {
  file <- tempfile()
  tools::Rd2ex(page, file, commentDontrun = FALSE, commentDonttest = FALSE)
  code <- if (file.exists(file)) quietly(parse(file, keep.source = FALSE))
  if (failed(code)) {
    return(list())
  }
  text <- vapply(code, deparse1, "")
  reports <- grepl("^(summary|plot|print|anova|coef|fitted)\\(", text)
  outside <- grepl("(https?|ftp)://|install\\.|parallel|Cluster|setwd", text)
  code[!reports & !outside]
}

run_page <- function(page, scope) {
  for (statement in statements(page)) {
    found$fits <- 0
    setTimeLimit(elapsed = statement_seconds)
    withRestarts(quietly(eval(statement, scope)), give_up = function() NULL)
    setTimeLimit()
  }
}

# Have lavaan's functions noted, also where semTools calls them.
divert_lavaan <- function() {
  names <- c("cfa", "sem", "growth", "lavaan")
  found$originals <- mget(names, asNamespace("lavaan"))
  places <- list(asNamespace("lavaan"), parent.env(asNamespace("semTools")))
  for (place in places) {
    for (name in intersect(names, ls(place))) {
      unlockBinding(name, place)
      place[[name]] <- recorder(name)
    }
  }
}

gather <- function(file, blavaan = NA) {
  suppressMessages(library(lavaan))
  suppressMessages(library(semTools))
  divert_lavaan()
  stubs <- sapply(names(counterparts), recorder)
  stubs <- list2env(stubs, parent = globalenv())
  pages <- sapply(c("lavaan", "semTools"), tools::Rd_db)
  if (is.na(blavaan)) {
    pages$blavaan <- tools::Rd_db("blavaan")
    stubs$dpriors <- blavaan::dpriors
  } else {
    pages$blavaan <- tools::Rd_db(dir = blavaan)
    sys.source(file.path(blavaan, "R", "dpriors.R"), stubs)
    stubs$pkgcheck <- function(package) package == "rstan"
  }
  stubs$example <- function(topic, ...) {
    name <- paste0(as.character(substitute(topic)), ".Rd")
    run_page(do.call(c, unname(pages))[[name]], parent.frame())
  }
  file <- file.path(normalizePath(dirname(file)), basename(file))
  setwd(tempdir())
  grDevices::pdf(NULL)
  for (package in names(pages)) {
    for (name in names(pages[[package]])) {
      found$page <- paste0(package, "::", sub("\\.Rd$", "", basename(name)))
      set.seed(1)
      run_page(pages[[package]][[name]], new.env(parent = stubs))
    }
  }
  versions <- vapply(c("lavaan", "semTools"), function(package) {
    utils::packageDescription(package)$Version
  }, "")
  saveRDS(list(versions = versions, cases = found$cases), file)
  cat(length(found$cases), "calls of", length(found$models), "models\n")
}

# Checking ----

# A call without data, or with `do.fit = FALSE`, only makes a template.
how_given <- function(case) {
  arguments <- case$arguments
  names(arguments) <- chartr("_", ".", names(arguments))
  fit <- arguments$model
  if (inherits(fit, "lavaan") && length(arguments) == 1) {
    fitted <- fit@Data@data.type != "none" && !isFALSE(fit@Options$do.fit)
    return(if (fitted) "as a fit" else "template")
  }
  fitted <- any(c("data", "sample.cov") %in% names(arguments))
  if (fitted && !isFALSE(arguments$do.fit)) "as written" else "template"
}

# A one-row data frame: what comes of a case.
check_case <- function(case) {
  own <- list(
    n.chains = 1, burnin = 20, sample = 20, max_treedepth = 4, seed = 1,
    device = "cpu", cores = 1
  )
  arguments <- case$arguments
  arguments[names(own)] <- own
  arguments$bcontrol[names(own)] <- NULL
  started <- Sys.time()
  fit <- quietly(do.call(counterparts[case$name], arguments, TRUE))
  detail <- if (failed(fit)) {
    gsub("\\s+", " ", conditionMessage(attr(fit, "condition")))
  } else {
    model <- if (inherits(fit, "ogive_model")) fit else fit$model
    paste(lavaan_differences(model, case$reference), collapse = "; ")
  }
  table <- case$reference$table
  factors <- table$lhs[table$op == "=~"]
  products <- unlist(strsplit(grep(":", table$rhs, value = TRUE), ":"))
  # lavaan's table of exploratory factors is that of its own unrotated model.
  outcome <- if (failed(fit) &&
    !inherits(attr(fit, "condition"), "ogive_error")) {
    "fault"
  } else if (any(table$efa != "", table$level > 1, products %in% factors)) {
    "other class"
  } else if (failed(fit)) {
    "refused"
  } else {
    if (detail == "") "same" else "differs"
  }
  data.frame(
    case[c("page", "model")],
    given = how_given(case), outcome = outcome, detail = detail,
    seconds = as.numeric(Sys.time() - started, units = "secs")
  )
}

check <- function(file, first = 1, last = Inf) {
  library(ogive)
  corpus <- readRDS(file)
  numbers <- as.integer(first):min(as.numeric(last), length(corpus$cases))
  results <- do.call(rbind, lapply(numbers, function(i) {
    row <- check_case(corpus$cases[[i]])
    if (row$outcome != "same") {
      cat(i, row$page, row$given, row$outcome, row$detail, "\n", sep = " | ")
    }
    row
  }))
  print(corpus$versions)
  print(stats::addmargins(table(results[c("given", "outcome")])))
  counted <- results[
    results$outcome != "other class" & results$given != "template",
  ]
  runs <- tapply(counted$outcome == "same", counted$model, all)
  share <- mean(runs)
  cat(sprintf(
    "%d of %d distinct models (%.1f%%) are lavaan's in every call. %.0f s.\n",
    sum(runs), length(runs), 100 * share, sum(results$seconds)
  ))
  written <- counted[counted$given == "as written", ]
  written <- tapply(written$outcome == "same", written$model, all)
  cat(sum(written), "of", length(written), "with only the name changed.\n")
  quit(status = share < 0.97 || any(results$outcome == "fault"))
}

arguments <- commandArgs(trailingOnly = TRUE)
helpers <- new.env(
  parent = if (arguments[1] == "check") asNamespace("ogive") else globalenv()
)
sys.source("tests/testthat/helper-lavaan.R", helpers)
lavaan_description <- helpers$lavaan_description
lavaan_differences <- helpers$lavaan_differences
do.call(match.arg(arguments[1], c("gather", "check")), as.list(arguments[-1]))
