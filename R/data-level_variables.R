# The levels of a model's variables. A variable that both levels name has a
# latent part at level 2, and a random slope is such a part too.

is_two_level <- function(model) !is.null(model$variables[["level"]])

# Each of some `variables`' level, 1 or 2.
variable_levels <- function(variables) {
  variables[["level"]] %||% rep(1L, nrow(variables))
}

# Which of some `variables` are random parts: of an item, or of a slope.
is_part <- function(variables) {
  !is.na(variables[["part_of"]] %||% rep(NA, nrow(variables)))
}

# Which of them are an item's part.
is_item_part <- function(variables) {
  is_part(variables) & is.na(variables[["slope_on"]] %||% NA)
}

# Which of them are factors: latent, and no such part.
is_factor <- function(variables) {
  variables$kind == "latent" & !is_part(variables)
}

# Which of them are observed for clusters, and not for persons.
is_cluster_column <- function(variables) {
  variable_levels(variables) == 2 & variables$kind != "latent"
}

#' Add the columns `level`, `part_of` and `slope_on` to two levels' variables
#'
#' @param roles List from `variable_roles()`.
#' @noRd
with_levels <- function(variables, roles) {
  if (is.null(roles[["parts"]])) {
    return(variables)
  }
  part <- roles$parts[match(variables$name, roles$parts$name), ]
  variables$level <- 1L + variables$name %in% roles$between
  variables$part_of <- part$target
  variables$slope_on <- as.character(part$source)
  variables
}
