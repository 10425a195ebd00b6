# A slow, readable twin of the identification check.

# All that the data can see, by dense algebra. Covariates enter at the values of
# the persons who answered each item.
visible_moments <- function(model, value) {
  table <- model$table
  items <- item_columns(model)
  covariates <- covariate_columns(model)
  size <- nrow(model$variables)
  unlist(lapply(seq_along(model$groups), function(g) {
    responses <- model$responses[model$group == g, , drop = FALSE]
    seen <- !is.na(responses[, items, drop = FALSE])
    moments <- dense_moments(model, value, g)
    covariance <- moments$covariance[items, items, drop = FALSE]
    ordinal <- model$variables$kind[items] == "ordinal"
    unit <- ifelse(ordinal, sqrt(diag(covariance)), 1)
    own <- table$group == g
    paths <- matrix(0, size, size)
    rows <- own & table$kind == "path"
    paths[cbind(table$row[rows], table$col[rows])] <- value[rows]
    slopes <- solve(diag(size) - paths)[, covariates, drop = FALSE]
    locations <- lapply(items, function(j) {
      x <- responses[seen[, j], covariates, drop = FALSE]
      means <- moments$mean[j] + drop(x %*% slopes[j, ])
      cuts <- value[own & table$op == "|" & table$row == j]
      outer(if (ordinal[j]) cuts else 0, means, "-") / unit[j]
    })
    c(unlist(locations), (covariance / tcrossprod(unit))[crossprod(seen) > 0])
  }))
}

# The names of the parameters that the numerical Jacobian's null space moves.
slowly_unidentified <- function(model) {
  table <- model$table
  free <- table$parameter > 0
  count <- max(table$parameter)
  point <- withr::with_seed(1, stats::runif(count, 0.4, 0.9))
  first <- match(seq_len(count), table$parameter)
  point[is_covariance(table)[first]] <- point[is_covariance(table)[first]] / 4
  at <- function(point) {
    visible_moments(model, replace(table$value, free, point[table$parameter]))
  }
  jacobian <- do.call(cbind, lapply(seq_len(count), function(k) {
    step <- replace(numeric(count), k, 1e-5)
    (at(point + step) - at(point - step)) / 2e-5
  }))
  decomposition <- svd(rbind(jacobian, matrix(0, count, count)), nu = 0)
  null <- decomposition$v[, decomposition$d < 1e-7, drop = FALSE]
  structure(
    table$name[free][rowSums(null^2)[table$parameter[free]] > 1e-10],
    dimensions = ncol(null)
  )
}

# The same from the check.
unidentified <- function(model) {
  found <- trade_off_finder(model)(model$table)
  structure(
    model$table$name[found$sets > 0],
    dimensions = length(found$surplus)
  )
}

# A model, with the text of its identification warning as the attribute `said`.
checked_model <- function(...) {
  withr::local_options(cli.condition_width = Inf)
  said <- NULL
  model <- withCallingHandlers(
    suppressMessages(ogive_model(...)),
    ogive_unidentified = function(w) {
      said <<- conditionMessage(w)
      invokeRestart("muffleWarning")
    }
  )
  structure(model, said = said)
}

# The arguments of a small model of any class, identified or not.
random_sem <- function(seed, data) {
  withr::local_seed(seed)
  some <- function(x, p) x[stats::runif(length(x)) < p]
  pick <- function(x, n = 1) x[sample.int(length(x), n, replace = TRUE)]
  items <- paste0("x", seq_len(pick(3:6)))
  owner <- pick(c("f", "g"), length(items))
  factors <- unique(owner)
  pair <- sample(items, 2)
  modifier <- pick(c(rep("", 12), "NA*", "0.3*", "a*", "a*"), length(items))
  syntax <- c(
    sprintf("%s =~ %s%s", owner, modifier, items),
    some(sprintf("%s =~ %s", factors[1], items[owner != factors[1]]), 0.15),
    some(c(
      paste("h =~", paste(factors, collapse = " + ")),
      paste(pair[1], "~~", pair[2]), paste(pair[1], "~", pair[2]),
      paste(pair[2], "~", pair[1]), paste(pick(factors), "~ u + v"),
      paste(pick(items), "~ u + v + w"), paste(pick(factors), "~ 1"),
      "x1 ~~ NA*x1", "x2 ~ 1"
    ), 0.17)
  )
  ordered <- some(items, pick(c(0, 0.5, 1)))
  for (item in ordered) {
    data[[item]] <- findInterval(data[[item]], pick(list(0, c(-0.5, 0.5)))[[1]])
  }
  if (stats::runif(1) < 0.4) {
    data[c(TRUE, FALSE), "x1"] <- NA
    data[c(FALSE, TRUE), some(items[-1], 0.6)] <- NA
  }
  grouped <- stats::runif(1) < 0.4
  list(
    syntax, data, ordered,
    group = if (grouped) "group",
    group.equal = if (grouped) some(group_equal_keywords, 0.3),
    auto.fix.single = !any(grepl("~~", syntax)),
    std.lv = stats::runif(1) < 0.3, fixed.x = stats::runif(1) < 0.8
  )
}

# Eight items in two groups, and covariates of which `w` follows from the rest.
identification_data <- function(ncat = NULL) {
  data <- simulate_sem(
    c(paste("f =~", paste0("x", 1:8, collapse = " + ")), "f ~ 0.3*u + 0.3*v"),
    c(north = 60, south = 60),
    seed = 1
  )
  data$w <- 1 + 2.54 * data$u - data$v
  if (is.null(ncat)) {
    return(data)
  }
  ordinalize(data, ncat, vars = paste0("x", 1:8), seed = 1)
}

growth_syntax <- function(waves) {
  items <- paste0("x", seq_len(waves))
  c(paste0("i =~ 1*", items), paste0("s =~ ", seq_len(waves) - 1, "*", items))
}

two_scales <- "a =~ x1 + x2 + x3 + x4; b =~ x5 + x6 + x7 + x8"
