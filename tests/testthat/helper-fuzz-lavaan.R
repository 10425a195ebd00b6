# More cases for helper-fuzz.R: constraints, designs, and lavaan's other ways to
# give a model or data.

fuzz_labelled <- "f =~ x1 + a*x2 + b*x3 + c*y1; y2 ~ d*f + u; y1 ~~ e*y1
  f ~~ s*f; x2 | k*t1 + m*t2; y2 ~ n*1; y1 ~~ r*y2"

# Random arithmetic in some `names`.
fuzz_expression <- function(names, depth = 2) {
  if (depth == 0 || stats::runif(1) < 0.35) {
    return(fuzz_pick(
      fuzz_one(names), fuzz_one(names), fuzz_one(names),
      as.character(fuzz_pick(0, 0.5, 1, 2, 1e-9, 1e9))
    ))
  }
  template <- fuzz_pick(
    "%s + %s", "%s + %s", "%s - %s", "%s * %s", "(%s) / (%s)", "2 * %s - %s",
    "sqrt(1 + (%s)^2) + 0 * %s", "exp(%s) - log(%s)", "sum(%s, %s)",
    "mean(c(%s, %s))", "max(%s, %s)", "-abs(%s)^(%s)", "pnorm(%s) * tanh(%s)"
  )
  sprintf(
    template, fuzz_expression(names, depth - 1),
    fuzz_expression(names, depth - 1)
  )
}

fuzz_constraint <- function() {
  labels <- c(fuzz_some(strsplit("abcdeskmnr", "")[[1]], 4), "z")
  holds <- replicate(fuzz_pick(1, 1, 2, 3), paste(
    fuzz_expression(labels, fuzz_pick(0, 0, 1)), fuzz_pick("==", "<", ">"),
    fuzz_expression(labels, fuzz_pick(0, 1, 1, 2))
  ))
  extra <- fuzz_maybe(0.5, fuzz_pick(
    "f =~ lower(0.5)*x2", "f =~ upper(0)*lower(-2)*x3", "f ~~ upper(0.5)*f",
    "y2 ~ lower(1)*upper(0)*u", "x2 | lower(0)*t1", ".p2. == -.p4.",
    "w := sum(.p1., .p6.)", "x1 ~*~ 0.5*x1", "x3 ~*~ NA*x3", "x2 ~*~ a*x2",
    "p =~ 0; p ~~ 0*p; f ~ 1*p",
    "p =~ 1*x1; q =~ 1*x3; p ~~ 1*p + 1*q + 0*f; q ~~ 1*q + 0*f"
  ))
  syntax <- c(
    fuzz_labelled, extra, paste("z :=", fuzz_expression(labels[1:4], 1))
  )
  arguments <- fuzz_pick(
    fuzz_arguments(c(syntax, holds)),
    fuzz_arguments(syntax, constraints = holds)
  )
  options <- fuzz_pick(
    NULL, NULL, list(parameterization = "delta"), list(std_lv = TRUE),
    list(effect.coding = fuzz_pick(TRUE, "loadings", "intercepts")),
    list(marker.int.zero = TRUE), list(dp = "neutral"), list(prisamp = TRUE),
    list(group = "g", group.equal = fuzz_pick("none", "all", "thresholds"))
  )
  list(arguments = c(arguments, options), holds = holds)
}

fuzz_design <- function() {
  data <- fuzz_frame(60)
  data$site <- fuzz_pick(factor, ordered, as.character)(
    sample(c("n", "s w", "{e}", "1")[seq_len(fuzz_pick(2, 3, 4))], 60, TRUE)
  )
  data$site[fuzz_maybe(0.2, 1:3)] <- NA
  items <- function() {
    paste("f =~", paste(fuzz_some(names(data)[1:7], 4), collapse = " + "))
  }
  paths <- function() {
    terms <- c("u", "site", "u:v", "u:site", "site:g", "u:u", "y2:v", "a*u:v")
    paste(fuzz_pick("f", "x1", "y1"), "~", fuzz_some(terms, fuzz_pick(1, 2)))
  }
  grouped <- list(
    group = "g",
    group.equal = fuzz_pick("all", fuzz_some(group_equal_keywords, 4))
  )
  curve <- "i =~ 1*x2 + 1*x5 + 1*%1$s; s =~ 0*x2 + 1*x5 + 2*%1$s"
  case <- fuzz_pick(
    list(arguments = fuzz_arguments(c(items(), paths()), data)),
    list(arguments = c(grouped, fuzz_arguments(c(
      "group: a", items(), fuzz_maybe(0.4, paths()),
      "group: b", items(), fuzz_maybe(0.4, paths())
    ), data))),
    {
      data[data$g == "a", fuzz_some(1:7, 2)] <- NA
      data[data$g == "b", fuzz_some(1:7, 1)] <- NA
      list(arguments = c(grouped, fuzz_arguments(items(), data)))
    },
    list(arguments = fuzz_arguments(c(
      "f =~ 1*x1 + 0.5*x2 + 0.7*y1; f ~~ 1*f; x1 | 0*t1; y1 ~ 0*1; y1 ~~ 1*y1",
      fuzz_pick("x2 | -1*t1 + 1*t2", "x2 | a*t1 + b*t2; a == -1; b == -a"),
      fuzz_maybe(0.5, fuzz_pick("f ~ 0.3*u", "d := 2", "f ~ 0.2*site"))
    ), data)),
    list(call = ogrowth, arguments = c(
      fuzz_maybe(0.3, grouped),
      fuzz_arguments(sprintf(curve, fuzz_pick("x3", "x4", "y1")), data)
    ))
  )
  case$arguments$parameterization <- fuzz_maybe(0.3, "delta")
  case$arguments$dp <- fuzz_maybe(0.3, "neutral")
  case
}

fuzz_table <- function() {
  table <- data.frame(
    lhs = c("f", "f", "f", "f", "f", "x2", "y1", "a", "d"),
    op = c("=~", "=~", "=~", "=~", "~", "|", "~1", ">", ":="),
    rhs = c("x1", "x2", "x3", "y1", "u", "t1", "", ".p3.", "2*a"),
    free = c(0:6, 0, 0), ustart = c(1, rep(NA, 8)), group = rep(1:0, c(7, 2)),
    label = c("", "a", rep("", 7)), plabel = c(sprintf(".p%d.", 1:7), "", ""),
    exo = 0, user = 1, prior = "", lower = -Inf
  )
  name <- fuzz_one(names(table))
  row <- sample.int(nrow(table), 1)
  cell <- fuzz_pick(
    NA, "", 0, 2, -1, Inf, "~*~", "\xe9", "a\"b", fuzz_code(),
    fuzz_one(table[[name]]), fuzz_text(paste0(table[[name]][row], "  "))
  )
  edited <- as.list(table)
  edited[[name]][row] <- cell
  fuzz_pick(
    table, table[fuzz_some(1:9, fuzz_pick(0, 1, 8, 9)), ], table[c(1:9, row), ],
    fuzz_field(edited), edited, edited, list2DF(edited),
    replace(edited, name, list(fuzz_column(table[[name]])))
  )
}

fuzz_moments <- function() {
  sets <- replicate(fuzz_pick(1, 2), fuzz_frame()[7:10], simplify = FALSE)
  moments <- list(
    sample.cov = lapply(sets, stats::cov), sample.nobs = vapply(sets, nrow, 0),
    sample.mean = fuzz_maybe(0.6, lapply(sets, colMeans))
  )
  x <- moments$sample.cov[[1]]
  moments$sample.cov[[1]] <- fuzz_pick(
    x, x, x, as.data.frame(x), x * lower.tri(x, TRUE), x[4:1, ], x[-1, -1],
    x * fuzz_pick(0, -1, 1e-200, 1e200), replace(x, 2, fuzz_pick(NA, 9)),
    `colnames<-`(x, c("y1", "y1", NA, "\xe9"))
  )
  if (stats::runif(1) < 0.3) moments <- fuzz_field(moments)
  syntax <- fuzz_pick("f =~ y1 + y2 + v; f ~ u", "y1 + y2 ~ u + 1", "y1 ~ u:v")
  c(list(model = syntax, data = NULL, ordered = NULL), moments)
}

fuzz_imputations <- function(data) {
  other <- data
  name <- fuzz_one(c("x1", "x2", "y1", "u", "g"))
  other[[name]] <- fuzz_pick(rev, rev, fuzz_column)(other[[name]])
  fuzz_pick(
    list(data, other), list(data, other), list(other, rev(data), data),
    list(other), list(data, data[-1, ]), list(data, fuzz_junk())
  )
}

fuzz_source <- function() {
  arguments <- fuzz_sound()
  changed <- fuzz_pick(
    list(model = fuzz_table(), group = NULL),
    c(fuzz_moments(), list(group = NULL)),
    list(data = fuzz_imputations(arguments$data))
  )
  arguments[names(changed)] <- changed
  list(arguments = Filter(Negate(is.null), arguments))
}
