#' Limits on the size of a model
#'
#' The limits are far above real use. They turn a mistake, such as an identifier
#' given as `group`, into a quick error of class `ogive_limit`, before anything
#' large is allocated.
#'
#' @details
#' | What | Limit |
#' |---|---|
#' | Items (observed variables other than covariates) | 2,000 |
#' | Categories of an item | 50; 21 for a numeric column |
#' | Factors; at two levels, random parts and slopes too | 200 |
#' | At two levels, items times (1 + covariates with a random slope) | 600 |
#' | Covariates | 500 |
#' | Products with a factor, in one variable's equation | 60 |
#' | Groups | 200 |
#' | Free parameters, each tie counted once | 20,000 |
#' | Parameters of all groups, fixed and tied ones included | 200,000 |
#' | Bytes of syntax | 1,000,000 |
#' | Statements, and terms (`a + b ~ x + y` has four) | 25,000 |
#' | Values in modifiers (`c(a, b)*x` has two) | 50,000 |
#' | Definitions with `:=` | 2,000 |
#' | Names, numbers and symbols in one definition or modifier | 2,000 |
#' | Constraints other than plain ties | 1,000 |
#' | Steps of arithmetic in one constraint, with its definitions | 20,000 |
#' | Size of a prior's numbers | 1e50; positive ones from 1e-50 |
#' | Brackets within brackets | 30 |
#' | Bytes in one name, number or prior; priors do not nest | 2,000 |
#'
#' @section Memory:
#' The number of persons is limited by memory alone. A fit is refused if its
#' estimated need exceeds `getOption("ogive.max_memory")` bytes, by default the
#' machine's physical memory, or the memory of the device that runs it. On a
#' cluster, set the option to what the job was given. The need grows with the
#' square of the number of free parameters, so a model inside the limits above
#' may still be refused.
#'
#' @name ogive_limits
#' @examples
#' syntax <- paste0("f", 1:201, " =~ x", 1:201)
#' try(ogive_model(syntax, data.frame(x1 = 1:3)))
NULL

max_categories <- 50L

# Each limit's `most`, what it `counts`, and the `remedy`.
limits <- list(
  items = list(
    most = 2000, counts = "items", remedy = "Fit the scales in parts."
  ),
  factors = list(
    most = 200, counts = "factors", remedy = "Fit the scales in parts."
  ),
  effects = list(
    most = 600, counts = "possible effects of a cluster on its items",
    remedy = "Use fewer items or random slopes."
  ),
  covariates = list(
    most = 500, counts = "covariates", remedy = "Leave some out."
  ),
  products = list(
    most = 60, counts = "products with a factor in one equation",
    remedy = "Leave some moderators out."
  ),
  groups = list(
    most = 200, counts = "groups",
    remedy = "Check that `group` names the right column, or merge groups."
  ),
  parameters = list(
    most = 2e4, counts = "free parameters",
    remedy = "Fix or tie some, or use fewer groups."
  ),
  rows = list(
    most = 2e5, counts = "or more parameters, fixed and tied ones included",
    remedy = "Use fewer groups, variables or covariances."
  ),
  syntax = list(
    most = 1e6, counts = "bytes of syntax",
    remedy = "Check that `model` holds the syntax and nothing else."
  ),
  terms = list(
    most = 2.5e4, counts = "statements or terms",
    remedy = "Leave out the statements that repeat a default."
  ),
  modifiers = list(
    most = 5e4, counts = "values in modifiers",
    remedy = "Use `group.equal` and `dp` for what many parameters share."
  ),
  definitions = list(
    most = 2000, counts = "definitions with `:=`",
    remedy = "Compute them from the draws instead."
  ),
  expression = list(
    most = 2000, counts = "names, numbers and symbols in one expression",
    remedy = "Build it from shorter definitions."
  ),
  constraints = list(
    most = 1000, counts = "constraints other than plain ties",
    remedy = "Use labels or `group.equal` for ties."
  ),
  steps = list(
    most = 2e4, counts = "steps in one constraint, with its definitions",
    remedy = "Write it more simply."
  ),
  nesting = list(
    most = 30, counts = "levels of brackets",
    remedy = "Close each bracket, or build it from shorter definitions."
  ),
  word = list(
    most = 2000, counts = "bytes in one name, number or prior",
    remedy = "Shorten it, or look for a missing space or quote."
  )
)

#' Stop at a count that is past its limit
#'
#' @param what String: a name of `limits`.
#' @noRd
check_limit <- function(what, count) {
  limit <- limits[[what]]
  if (count > limit$most) {
    abort(class = "ogive_limit", c(
      "The model has {with_commas(count)} {limit$counts}; the limit is
       {with_commas(limit$most)}.",
      i = "{limit$remedy} See {.code ?ogive_limits}."
    ))
  }
}

# Whether numbers, and the squares of their ratios, are positive and finite.
is_usable_scale <- function(x) x >= 1e-50 & x <= 1e50
