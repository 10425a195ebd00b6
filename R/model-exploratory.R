# A model with exploratory factors has two tables. Its own has every loading
# free, and describes the rotated draws. That of its `unrotated` twin is
# sampled: the factors are uncorrelated, and some leading items load on fewer of
# them.

is_exploratory <- function(model) !is.null(model[["unrotated"]])

# The model that the sampler sees.
sampled_model <- function(model) {
  if (is_exploratory(model)) {
    model$table <- model$unrotated$table
    model$defined <- model$defined[0, ]
    model$unrotated <- NULL
  }
  model
}

#' Complete a draft that has `efa()` blocks
#'
#' @param draft List from `model_draft()`.
#' @return An `ogive_model` with the element `unrotated`: a list of that
#'   `table`, the rows' `bundles`, each block's entry in `leaders`, and the
#'   `ties`: the rows' numbers if all that a rotation mixes is free.
#' @noRd
complete_exploratory <- function(draft) {
  syntax <- draft$syntax
  bundles <- find_bundles(draft$table, draft$sample$variables, syntax$efa)
  within <- is_within_block(draft$table, bundles)
  stated <- within & draft$table$user & draft$table$fixed %in% 1
  markers <- draft$table$marker & draft$table$fixed %in% 1 & bundles$from > 0
  draft$table$fixed[within | markers] <- NA
  constraints <- read_constraints(draft$table, syntax, draft$options)
  tied <- suppressMessages(tie_parameters(
    draft$table, syntax, variable_roles(syntax), draft$options, constraints
  ))
  check_bundles(
    tied, bundles, involved_rows(solve_constraints(tied, constraints))
  )
  leaders <- leading_blocks(tied, bundles)
  # Those that set the scale, and those whose covariances equal theirs.
  held <- is_variance(tied) & within & (stated | duplicated(tied$parameter))
  held <- within & bundles$to %in% c(leaders, bundles$to[held])
  check_held_blocks(tied, bundles, held & !bundles$to %in% leaders)

  plain <- draft
  plain$syntax$defined <- syntax$defined[0, ]
  plain$table$fixed[held] <- is_variance(tied)[held]
  start <- echelon_start(tied, bundles, leaders, draft$sample, draft$options)
  plain$table$fixed[start$zero] <- 0
  plain$table$start[bundles$from > 0 & tied$op == "=~"] <- NA
  plain$table$start[!is.na(start$value)] <- start$value[!is.na(start$value)]
  model <- with_rankings(settle_draft(plain), plain)
  model$table <- give_bundle_priors(model$table, bundles)
  model$table$pivot <- start$pivot

  table <- label_cited_rows(cbind(model$table, tied["plabel"]), syntax$defined)
  check_definitions(syntax$defined, table)
  check_reserved_names(syntax$defined$name)
  model$defined <- syntax$defined
  model$unrotated <- list(
    table = table[names(table) != "plabel"], bundles = bundles,
    leaders = leaders, ties = tied$parameter
  )
  model$table <- rotated_table(model)
  model
}

# The table of a model's rotated parameters, with the unrotated one's values.
rotated_table <- function(model) {
  parts <- model$unrotated
  table <- parts$table[!names(parts$table) %in% c("bundle", "pivot")]
  within <- is_within_block(table, parts$bundles)
  mixed <- parts$bundles$bundle > 0
  stays <- within & (is_variance(table) | is_orthogonal_rule(model$options))
  free <- table$parameter > 0 | (mixed & parts$ties > 0 & !stays)
  table$parameter <- match(parts$ties, unique(parts$ties[free]), 0L) * free
  first <- free & !duplicated(table$parameter)
  table$prior[mixed] <- ifelse(first, "rotated", "")[mixed]
  table$family[mixed] <- ""
  table
}

#' Stop at a block whose variances are those of its leader, but not the rest
#'
#' @inheritParams leading_blocks
#' @param rows Logical vector: the covariances within such blocks.
#' @noRd
check_held_blocks <- function(table, bundles, rows) {
  own <- rows & is_covariance(table) & !duplicated(table$parameter)
  for (name in table$name[own]) {
    abort(c(
      "{.code {name}} is free while its variances are not, which a rotation of
       the exploratory factors would undo.",
      i = "Where loadings are tied, free the later factors' variances, or tie
           their covariances too."
    ))
  }
}

#' Replace the bundles' priors by ones that no rotation changes
#'
#' Normal priors that are alike and centred on 0 are such already.
#'
#' @param table Data frame: the unrotated table, with its priors.
#' @inheritParams leading_blocks
#' @return `table` with `bundle` added, which is 0 except where
#'   `src/model/exploratory_priors.cpp` gives the prior.
#' @noRd
give_bundle_priors <- function(table, bundles) {
  table$bundle <- 0L
  mixed <- bundles$bundle > 0
  blocked <- table$block %in% setdiff(table$block[mixed], 0L)
  table$block[blocked] <- 0L
  table$family[blocked] <- table$prior[blocked] <- "neutral"
  carries <- mixed & table$prior != ""
  for (rows in split(which(carries), bundles$bundle[carries])) {
    spherical <- all(
      table$family[rows] == "normal" & table$prior_a[rows] == 0
    ) &&
      length(unique(table$prior_b[rows])) == 1
    if (spherical && table$kind[rows[1]] != "covariance") next
    own <- rows[has_own_prior(table[rows, ])]
    if (length(own) > 0) {
      abort(c(
        "The prior {.val {table$prior[own[1]]}} of {.code {table$name[own[1]]}}
         would change with the rotation of the exploratory factors.",
        i = "Keep the default, or give all its block's factors one normal prior
             with a mean of 0."
      ))
    }
    table$prior[rows] <- "neutral"
    if (table$kind[rows[1]] == "intercept") {
      table[rows, c("family", "prior_a", "prior_b")] <- list("normal", 0, 2.8)
    } else {
      table$family[rows] <- ""
      table$bundle[bundles$bundle == bundles$bundle[rows[1]]] <- rows[1]
    }
  }
  table
}

#' One block's loadings in the table
#'
#' @inheritParams leading_blocks
#' @return An integer matrix of rows: indicators by factors.
#' @noRd
block_loadings <- function(table, bundles, block) {
  rows <- which(table$op == "=~" & bundles$from == block & !is_unused(table))
  rows <- rows[order(bundles$j[rows])]
  places <- match(table$row[rows], table$row[rows])
  matrix(rows[order(bundles$j[rows], places)], ncol = max(bundles$j[rows]))
}
