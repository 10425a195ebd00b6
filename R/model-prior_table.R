# Each free parameter's prior, written into the parameter table.

positive_families <- c("lognormal", "half_normal")

#' Give every free parameter its prior
#'
#' @param table Data frame from `tie_parameters()`.
#' @param sample List from `read_responses()`, with its `prior_scales`.
#' @param derived Logical vector: the free rows that have no prior.
#' @return `table` with `prior` completed, and `class`, `family`, `prior_a`,
#'   `prior_b`, `prior_c`, `power` and `block` added.
#' @noRd
assign_priors <- function(table, sample, options, derived) {
  variables <- sample$variables
  table$class <- prior_classes(table, variables)
  carries <- table$parameter > 0 & !duplicated(table$parameter) &
    table$anchor == 0 & !derived
  warn_unused_priors(table, carries)
  table$prior[!carries] <- ""
  table$prior <- spread_dirichlet(table, carries)
  table$prior[carries] <- with_added_priors(table, options)[carries]
  stated <- table$prior != ""
  table$prior[carries & !stated] <-
    c(options$dp, further_priors)[table$class[carries & !stated]]
  neutral <- table$prior == "neutral"
  table$prior[neutral] <- c(
    ogive_priors(),
    score = "normal(0,1)", scale = "normal(0,1)"
  )[table$class[neutral]]

  table$family <- ""
  table[c("prior_a", "prior_b", "prior_c")] <- NA_real_
  table$power <- 1
  alike <- paste(table$class, table$prior)[carries]
  for (rows in split(which(carries), alike)) {
    table <- write_prior(table, rows, variables)
  }
  check_dirichlet(table)

  loose <- table$anchor > 0
  table$family[loose] <- "normal"
  table$prior_a[loose] <- 0
  table$prior_b[loose] <- table$wiggle_sd[loose]
  table$prior[loose] <- sprintf(
    "normal(%s,%g)", table$name[table$anchor[loose]], table$wiggle_sd[loose]
  )
  table <- assign_pools(table)
  table <- assign_blocks(table, stated, options$dp[["rho"]] == "neutral")
  make_neutral(table, neutral, sample$prior_scales, variables)
}

# The class of each row, which picks its default prior.
#
# As in blavaan, the structural part of a model holds the factors, the
# variables in regressions and whatever covaries with those. Its variances are
# `psi` and the paths into it are `beta`, second-order loadings included.
prior_classes <- function(table, variables) {
  latent <- variables$kind == "latent" & !is_item_part(variables)
  regression <- table[table$op == "~", ]
  pairs <- table[is_covariance(table) & !is_added(table), ]
  component <- connected_components(nrow(variables), pairs$row, pairs$col)
  structural <- component[table$row] %in%
    component[c(which(latent), regression$row, regression$col)]
  class <- ifelse(structural, "beta", "lambda")
  class[is_variance(table)] <- "theta"
  class[is_variance(table) & structural] <- "psi"
  class[is_covariance(table)] <- "rho"
  class[table$op == "~1"] <- "nu"
  class[table$op == "~1" & latent[table$row]] <- "alpha"
  class[table$op == "|"] <- "tau"
  class[table$op == "~*~"] <- "theta"
  class[table$kind == "score"] <- "score"
  class[table$kind == "spread"] <- "scale"
  class[table$kind == "asymptote"] <- table$rhs[table$kind == "asymptote"]
  class
}

#' Warn of `prior()` modifiers that can have no effect
#'
#' @param carries Logical vector: the rows that carry a prior of their own.
#' @noRd
warn_unused_priors <- function(table, carries) {
  first <- tie_leaders(table)
  repeats_first <- carries[first] & table$prior == table$prior[first]
  unused <- table$name[table$prior != "" & !carries & !repeats_first]
  if (length(unused) > 0) {
    warn(c(
      "The prior given for {first_few(unused)} has no effect.",
      i = "A fixed parameter has no prior (free it with {.code NA*}), nor has a
           derived one, and tied parameters take that of the first."
    ))
  }
}

#' Extend a Dirichlet prior on one threshold to the item's others
#'
#' @inheritParams warn_unused_priors
#' @return A character vector: the table's `prior` column.
#' @noRd
spread_dirichlet <- function(table, carries) {
  item <- paste(table$group, table$kind, table$row)
  given <- which(table$op == "|" & grepl("^\\s*dirichlet", table$prior))
  source <- given[match(item, item[given])]
  inherits <- carries & table$prior == "" & !is.na(source)
  replace(table$prior, inherits, table$prior[source[inherits]])
}

# Write one prior into the rows that share its text and class.
write_prior <- function(table, rows, variables) {
  first <- rows[1]
  prior <- parse_prior(
    table$prior[first], table$class[first], table$name[first]
  )
  numbers <- prior$numbers
  table$family[rows] <- if (prior$family == "lkj_corr") "beta" else prior$family
  table$power[rows] <- prior$power
  if (prior$family != "dirichlet") {
    table$prior_a[rows] <- numbers[1]
    table$prior_b[rows] <- numbers[2]
    table$prior_c[rows] <- numbers[3]
    return(table)
  }
  categories <- variables$categories[table$row[rows]]
  wrong <- length(numbers) != 1 & categories != length(numbers)
  if (any(wrong)) {
    abort(c(
      "{.val {table$prior[first]}} does not fit the {categories[wrong][1]}
       categories of {.val {table$lhs[rows][wrong][1]}}.",
      i = "Give one number, or one for each category."
    ))
  }
  alpha <- rep_len(numbers, max(categories))
  table$prior_a[rows] <- alpha[table$col[rows]]
  table$prior_b[rows] <- alpha[table$col[rows] + 1L]
  table
}

#' Stop unless each Dirichlet prior covers all thresholds of its item
#'
#' @param table Data frame: the parameter table, with its priors.
#' @noRd
check_dirichlet <- function(table) {
  cuts <- table[table$kind == "threshold", ]
  item <- paste(cuts$group, cuts$row)
  given <- which(cuts$family == "dirichlet")
  text <- gsub("\\s", "", cuts$prior)
  uncovered <- which(text != text[given[match(item, item[given])]])
  if (length(uncovered) > 0) {
    abort(c(
      "The Dirichlet prior of {.val {cuts$lhs[uncovered[1]]}} cannot cover
       {.code {cuts$name[uncovered[1]]}}.",
      i = "It needs all the item's thresholds to be free, not tied to earlier
           ones, and without another prior. Otherwise use a normal prior."
    ))
  }
}

#' Give an LKJ prior to each set of variables whose covariances are all free
#'
#' @param table Data frame: the parameter table, with each pair's prior.
#' @param stated Logical vector: the rows whose prior comes from the syntax.
#' @param neutral Logical: do correlations have the neutral prior by default?
#' @return `table` with `block` added.
#' @noRd
assign_blocks <- function(table, stated, neutral) {
  table$block <- 0L
  overruled <- integer()
  own <- neutral & stated & !grepl("^\\s*lkj", table$prior)
  for (rows in covariance_components(table, table$parameter > 0)) {
    size <- length(unique(c(table$row[rows], table$col[rows])))
    eta <- table$prior_a[rows[1]]
    differs <- table$prior_a[rows] != eta | table$prior_b[rows] != eta
    complete <- length(rows) == choose(size, 2) &&
      all(table$family[rows] == "beta")
    if (!complete || (size == 2 && differs) || (size > 2 && any(own[rows]))) {
      next
    }
    overruled <- c(overruled, rows[differs & (stated[rows] | differs[1])])
    table$block[rows] <- max(table$block) + 1L
    table$family[rows] <- "lkj"
    table$prior[rows] <- sprintf("lkj_corr(%g)", eta)
    table$prior_a[rows] <- eta
    table$prior_b[rows] <- NA
  }
  if (length(overruled) > 0) {
    inform(c(
      "An LKJ prior replaces the one given for
       {first_few(table$name[overruled])}.",
      i = "Variables whose covariances are all free share {.code lkj_corr(eta)},
           where eta is the first number of their first pair's prior."
    ))
  }
  table
}

#' Gather covariances that connect the same variables within a group
#'
#' @param include Logical vector: the rows that count as connections.
#' @return A list of integer vectors of rows.
#' @noRd
covariance_components <- function(table, include) {
  rows <- which(is_covariance(table) & include)
  size <- max(table$row)
  offset <- (table$group[rows] - 1L) * size
  from <- table$row[rows] + offset
  component <- connected_components(
    size * max(table$group), from, table$col[rows] + offset
  )
  unname(split(rows, component[from]))
}

has_own_prior <- function(table) {
  defaults <- c("", "neutral", "rotated", "lkj_corr(1)")
  !table$prior %in% defaults &
    table$prior != c(ogive_priors(), further_priors)[table$class]
}

#' Which rows are loadings whose prior, a default or not, says little
#'
#' @param table Data frame: rows of a model's table.
#' @noRd
has_wide_prior <- function(table) {
  table$op == "=~" & table$family %in% c("normal", "student_t") &
    table$prior_b >= 2 & table$anchor == 0
}
