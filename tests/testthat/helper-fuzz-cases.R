# Random models and mangled inputs, drawn from R's generator. A case is a list
# of `arguments` for `ocfa()`, or for its `call`; helper-fuzz.R judges it.

fuzz_pick <- function(...) ...elt(sample.int(...length(), 1))

fuzz_one <- function(x) x[[sample.int(length(x), 1)]]

fuzz_some <- function(x, n) x[sample.int(length(x), min(n, length(x)))]

fuzz_maybe <- function(p, x) if (stats::runif(1) < p) x

# Items x1 to x6 with two to four categories, y1, y2, u, v and a group.
fuzz_frame <- function(n = 40) {
  f <- stats::rnorm(n)
  data <- as.data.frame(round(f + matrix(stats::rnorm(10 * n), n), 2))
  names(data) <- c(paste0("x", 1:6), "y1", "y2", "u", "v")
  data[1:6] <- Map(data[1:6], c(2, 3, 4), f = function(x, categories) {
    ceiling(rank(x, ties.method = "first") * categories / n)
  })
  data$g <- rep_len(c("a", "b"), n)
  data
}

fuzz_arguments <- function(model, data = fuzz_frame(), ...) {
  list(
    model = model, data = data, ordered = paste0("x", 1:6), n.chains = 2,
    burnin = 20, sample = 26, max_treedepth = 4, seed = 1, device = "cpu",
    cores = 1, ...
  )
}

# Arguments that give a fit, so that a refusal is due to what is mangled.
fuzz_sound <- function() {
  fuzz_pick(
    fuzz_arguments("f =~ x1 + x2 + x3 + y1\nf ~ u"),
    fuzz_arguments("f =~ x1 + a*x2 + b*x3 + y1; x2 ~~ x3; f ~ u; d := a*b"),
    fuzz_arguments(
      "f =~ x1 + c(a, b)*x2 + prior('normal(1, 1)')*x3\ny1 ~ start(0.5)*f + u
       x2 | -1*t1 + t2; y1 ~ 1; a == b",
      group = "g"
    ),
    fuzz_arguments(
      "f =~ x1 + (a)*x2 + lower(0)*b*x3 + y1; f ~ u + u:y2; x3 ~*~ 0.9*x3
       d := sum(a, b); a + .p4. == 2; d > 0"
    ),
    fuzz_arguments(
      "group: a\nf =~ x1 + x2 + x3 + y1\ngroup: b\nf =~ x1 + x2 + x3
       f ~ rep(0.5, 2)*y2 + u",
      group = "g"
    )
  )
}

# Text that leaves a trace if it is ever run.
fuzz_code <- function() {
  template <- fuzz_pick("%s", "%s*", "{%s}", "'{%s}'*", "+ %s", "; w := %s;")
  sprintf(template, "options(ogive_fuzz_ran = 1)")
}

fuzz_junk <- function() fuzz_one(fuzz_junk_values)

fuzz_junk_values <- list(
  NULL, NA, NA_real_, NA_character_, NaN, Inf, -1, 0, 0.5, 3, 2e9, 1e300,
  1e-300, TRUE, c(TRUE, FALSE), "", "3", "\xff", c("a", "b"), 1:3,
  `Encoding<-`("\xff", "UTF-8"), `Encoding<-`("\xc3\xa9", "bytes"),
  character(), numeric(), list(), list(1), list(a = NULL), list(a = list(1)),
  c(a = 1), factor("a"), matrix(2), matrix(1:4, 2), data.frame(a = 1), 1i,
  as.raw(1), as.Date("2020-01-01"), mean, y ~ x, quote(x), emptyenv(),
  "{options(ogive_fuzz_ran = 1)}", quote(options(ogive_fuzz_ran = 1))
)

fuzz_prior_text <- function(number) {
  sizes <- c(
    normal = 2, student_t = 3, lognormal = 2, half_normal = 1, gamma = 2,
    beta = 2, lkj_corr = 1, dirichlet = 1
  )
  family <- fuzz_one(names(sizes))
  sprintf(
    "%s(%s)%s", family, toString(replicate(sizes[[family]], number())),
    fuzz_pick("", "", "", "", "[sd]", "[var]", "[prec]")
  )
}

# Delete, repeat, replace, insert or swap a few pieces of a text.
fuzz_text <- function(text) {
  pieces <- regmatches(text, gregexpr("\\w+|\\W", text))[[1]]
  if (length(pieces) == 1) pieces <- c(pieces, "")
  spare <- c(
    pieces, "=~", "~~", "~", "|", ":=", "==", "<", "*", "?", "(", ")", "[", "{",
    "}", "'", "\"", "`", "\\", "%s", "#", ";", ",", "\n", "-", "0", "1", "NA",
    "1e999", "1e-320", "1e30*", "0*", "NA*", "t9", "c()", "c(1, 2, 3)*", "...",
    "..1", "NULL", "TRUE", "function", "if", "log(", "equal('z')*", "system(1)",
    "\u00e9", "\u2212", "\u201c", "\u00a0", "\U1f600", "\001", strrep("(", 60),
    strrep("-", 1500), strrep("z", 12000), ">", "~*~", ":", "+", ".p2.",
    ".p99.", "rep(1, 1e9)*", "sum(", "upper(-1)*", "\ngroup: 0\n",
    replicate(6, fuzz_code())
  )
  for (edit in seq_len(fuzz_pick(1, 1, 1, 2, 4))) {
    at <- fuzz_some(seq_along(pieces), 2)
    pieces[at] <- fuzz_pick(
      c("", pieces[at[2]]), strrep(pieces[at], 2:1), pieces[rev(at)],
      c(fuzz_one(spare), pieces[at[2]]),
      paste0(pieces[at], c(fuzz_one(spare), "")),
      paste0(pieces[at], c(fuzz_one(spare), ""))
    )
  }
  paste(pieces, collapse = "")
}

fuzz_model <- function() {
  observed <- c(paste0("x", 1:6), "y1", "y2")
  factors <- paste0("f", seq_len(fuzz_pick(1, 1, 2, 3)))[stats::runif(1) < 0.9]
  variables <- c(observed, factors, factors)
  term <- function(name) {
    paste0(fuzz_maybe(0.2, fuzz_pick(
      "NA*", "0*", "1*", "-0.5*", "0.3*", "a*", "a*", "b*", "start(0.4)*",
      "prior('normal(0, 0.5)')*", "prior('half_normal(1)')*"
    )), name)
  }
  formula <- function(lhs, op, names, most) {
    names <- fuzz_some(setdiff(names, if (op != "~~") lhs), sample.int(most, 1))
    paste(lhs, op, paste(vapply(names, term, ""), collapse = " + "))
  }
  statement <- function() {
    lhs <- fuzz_one(variables)
    fuzz_pick(
      formula(lhs, "~", c(variables, "u", "v", "u", "v"), 2),
      formula(lhs, "~~", c(variables, lhs), 2), paste(lhs, "~", term("1")),
      formula(fuzz_pick("x2", "x3"), "|", c("t1", "t2"), 2),
      formula("h", "=~", c(factors, "x1"), 3)
    )
  }
  syntax <- c(
    vapply(factors, formula, "", "=~", observed, 5),
    replicate(fuzz_pick(1, 1, 2, 4), statement())
  )
  if (any(grepl(" a*", syntax, fixed = TRUE))) {
    syntax <- c(syntax, fuzz_pick("", "d := a^2", "d := log(a)", "a == 0.5"))
  }
  data <- fuzz_frame(fuzz_pick(4, 12, 40, 40, 60))
  holes <- stats::runif(10 * nrow(data)) < fuzz_pick(0, 0, 0.1, 0.4)
  data[1:10][matrix(holes, nrow(data))] <- NA
  flags <- c(
    "std.lv", "std.lv", "std.ov", "orthogonal", "fixed.x", "int.ov.free",
    "int.lv.free", "auto.fix.first", "auto.var", "auto.cov.y", "prisamp",
    "allow_constant"
  )
  options <- c(
    lapply(rlang::set_names(unique(fuzz_some(flags, 2))), function(flag) {
      fuzz_pick(TRUE, FALSE)
    }),
    fuzz_maybe(0.3, list(
      group = "g", group.equal = fuzz_some(group_equal_keywords, 3),
      wiggle = fuzz_maybe(0.2, "loadings")
    )),
    fuzz_maybe(0.3, list(control = list(
      method = fuzz_pick("scores", "sequential"), replicates = fuzz_pick(1, 3),
      transition = fuzz_pick("auto", "split", "nuts")
    ))),
    fuzz_maybe(0.4, list(dp = "neutral"))
  )
  list(arguments = c(fuzz_arguments(unname(syntax), data), options))
}

fuzz_syntax <- function() {
  arguments <- fuzz_sound()
  arguments$model <- fuzz_text(arguments$model)
  list(arguments = arguments)
}

fuzz_prior <- function() {
  number <- function() {
    fuzz_pick(0, 0.5, 1, 1, 2, 10, -1, 1e-3, 1e3, 1e-12, 1e12, 1e-300, 1e300)
  }
  class <- fuzz_one(names(ogive_priors()))
  repeat {
    text <- fuzz_prior_text(number)
    suits <- sub("\\(.*", "", text) %in% prior_families(class) &&
      (class %in% c("theta", "psi") || endsWith(text, ")"))
    if (suits || stats::runif(1) < 0.03) break
  }
  text <- fuzz_pick(text, text, fuzz_text(text))
  model <- "f =~ x1 + x2 + x3 + y1; x2 ~~ x3; f ~ u + 1"
  terms <- c(
    lambda = "f =~ %s*x2", beta = "f ~ %s*u", nu = "y1 ~ %s*1",
    alpha = "f ~ %s*1", theta = "y1 ~~ %s*y1", psi = "f ~~ %s*f",
    rho = "x2 ~~ %s*x3", tau = "x3 | %s*t1"
  )
  modifier <- sprintf(terms[[class]], sprintf("prior(\"%s\")", text))
  list(cause = "prior|Cannot read|brackets|expression", arguments = fuzz_pick(
    fuzz_arguments(model, dp = stats::setNames(text, class)),
    fuzz_arguments(c(model, modifier))
  ))
}

fuzz_column <- function(x) {
  x <- as.vector(x)
  n <- length(x)
  at <- fuzz_some(seq_len(n), fuzz_pick(1, 3, n - 1, n))
  text <- as.character(x)
  cell <- fuzz_pick(
    NA, NaN, Inf, 99, -9, 0.5, 1e15, 1e99, 1e-300, "", " ", ".", "NA", "?",
    "1,5", "1,500", "{x}", "\xe9", "\ufeff1", "1e999"
  )
  numbers <- if (is.numeric(x)) x else match(x, x)
  fuzz_pick(
    replace(x, at, cell), replace(x, at, cell), factor(replace(x, at, cell)),
    ordered(x), addNA(factor(replace(x, at, NA))),
    factor(x, c("z", unique(text))),
    paste0(" ", text), sub(".", ",", text, fixed = TRUE), numbers > 1, NULL,
    numbers * fuzz_pick(1e-200, 1e-30, 1e-8, 1e8, 1e30, 1e99), numbers + 1e12,
    seq_len(n), as.list(x), replace(as.list(x), at, list(fuzz_junk())),
    cbind(x), cbind(x, x), array(x), data.frame(x), I(x), as.complex(numbers),
    as.Date("2020-01-01") + numbers, stats::ts(x), as.raw(seq_len(n)),
    structure(x, class = "labelled", labels = fuzz_junk()),
    structure(x, class = "labelled", na_values = 1, na_range = c(3, Inf))
  )
}

fuzz_data <- function() {
  arguments <- fuzz_sound()
  data <- arguments$data
  name <- fuzz_one(c("x1", "x2", "x3", "y1", "u", arguments[["group"]]))
  n <- nrow(data)
  cause <- "x[123]|y1|\\b[ug]\\b|data"
  if (stats::runif(1) < 0.7) {
    data[[name]] <- fuzz_column(data[[name]])
    cause <- paste0("\\b", if (name == "g") "group|\"g" else name, "\\b")
  } else {
    header <- fuzz_pick(
      NA, "", "x1", "\xe9", "{x}", toupper(name), paste0(name, " ")
    )
    data <- fuzz_pick(
      stats::setNames(data, replace(names(data), names(data) == name, header)),
      data[seq_len(fuzz_pick(0, 1, 2, 3)), ], data[c(NA, seq_len(n), NA), ],
      data[rep(NA_integer_, 3), ], data[rep(1:2, 10), ], data[0], unname(data),
      as.matrix(data), t(data), as.list(data), replace(data, "y1", data["u"]),
      replace(data, "x2", data["x3"]), table(data$x1, data$x2)
    )
  }
  arguments$data <- data
  list(arguments = arguments, cause = cause)
}

fuzz_argument <- function() {
  arguments <- fuzz_sound()
  names <- c(
    setdiff(c(names(formals(ocfa)), names(formals(ogive_model))), "..."),
    control_names, "do.fit", "refresh", "mcmcextra", "link", "cluster", "smaple"
  )
  name <- fuzz_one(names)
  arguments[name] <- list(fuzz_junk())
  if (name %in% c("control", "bcontrol", "dp", "inits") &&
    fuzz_pick(TRUE, FALSE)) {
    inner <- switch(name,
      dp = fuzz_pick("lambda", "target", "ibpsi"), inits = "f=~x2",
      fuzz_one(c(control_names, "control"))
    )
    arguments[[name]] <- stats::setNames(arguments[name], inner)
    name <- paste0(name, "|", inner)
  }
  list(arguments = arguments, cause = paste0(name, if (name == "dp") "|prior"))
}

# Drop, resize or retype one field, at any depth.
fuzz_field <- function(x) {
  at <- sample.int(length(x), 1)
  field <- x[[at]]
  if (is.list(field) && !is.data.frame(field) && length(field) > 0 &&
    stats::runif(1) < 0.9) {
    x[[at]] <- fuzz_field(field)
  } else {
    x[[at]] <- fuzz_pick(
      NULL, field[-1], field[0], c(field, field), list(field), "text", mean
    )
  }
  x
}

fuzz_checkpoint <- function() {
  arguments <- c(fuzz_sound(), checkpoint = "saved.rds")
  run <- function(...) {
    changed <- utils::modifyList(arguments, list(...))
    suppressMessages(suppressWarnings(do.call(ocfa, changed)))
  }
  whole <- run(checkpoint = NULL)
  half <- run(sample = 13)
  saved <- readRDS("saved.rds")
  bytes <- readBin("saved.rds", "raw", 1e7)
  at <- fuzz_some(seq_along(bytes), fuzz_pick(1, 1, 20))
  case <- list(
    arguments = arguments, draws = whole$draws,
    cause = "checkpoint|saved\\.rds|`fit`|saved state"
  )
  deep <- function(x, part) replace(x, part, list(fuzz_field(x[[part]])))
  fuzz_pick(
    writeBin(bytes[seq_len(at[1] - 1)], "saved.rds"),
    writeBin(replace(bytes, at, !bytes[at]), "saved.rds"),
    saveRDS(fuzz_pick(fuzz_junk(), half, half$model), "saved.rds"),
    saveRDS(fuzz_field(saved), "saved.rds"),
    saveRDS(deep(saved, "run"), "saved.rds"),
    saveRDS(replace(saved, "run", list(deep(saved$run, "state"))), "saved.rds"),
    {
      unlink("saved.rds")
      fuzz_pick(
        run(model = "f =~ x1 + x2 + x3"), run(seed = 2), run(std.lv = TRUE),
        run(data = replace(arguments$data, "x2", rev(arguments$data$x2)))
      )
    },
    {
      case$call <- extend_fit
      case$arguments <- list(
        fit = fuzz_pick(half, deep(half, "state"), deep(half, "transitions")),
        sample = 13, cores = 1, checkpoint = fuzz_maybe(0.5, "saved.rds")
      )
    }
  )
  case
}
