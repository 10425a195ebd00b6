# More cases for helper-fuzz.R: item types and moderation.

# Mostly types that suit the items of `fuzz_frame()`.
fuzz_itemtype <- function() {
  several <- c("graded", "gpcm", "nominal", "Rasch", "probit")
  types <- c(
    x1 = fuzz_one(item_type_names), x2 = fuzz_one(several),
    x3 = fuzz_one(several), x4 = fuzz_one(item_type_names)
  )
  if (stats::runif(1) < 0.8) {
    return(fuzz_pick(types, types[-3], as.list(types), fuzz_one(several)))
  }
  fuzz_pick(
    fuzz_one(item_type_names), fuzz_field(as.list(types)), fuzz_junk(),
    c(types, fuzz_pick(c(u = "2PL"), c(y1 = "gpcm"), c(q = "graded")))
  )
}

fuzz_items <- function() {
  arguments <- fuzz_pick(
    fuzz_arguments(c(
      fuzz_pick(
        "f =~ x1 + x2 + x3 + x4", "f =~ x1 + x2 + y1; h =~ x3 + x4 + x2",
        "x1 + x2 + x3 + x4 ~ u"
      ),
      fuzz_maybe(0.5, fuzz_pick(
        "x1 | 0.2*guess", "x1 | a*guess; x4 | a*guess", "x4 | 2*upper",
        "x1 | prior('beta(5, 17)')*guess", "x3 | 0.5*s1", "x2 ~~ x3", "y2 ~ x1",
        "x2 ~~ NA*x2", "x3 | 1*t1 + 0*t2", "x2 ~ v", "x3 ~ y2; y2 ~ v"
      ))
    )),
    fuzz_model()$arguments, fuzz_levels()$arguments, fuzz_shrinkage()$arguments
  )
  arguments["itemtype"] <- list(fuzz_itemtype())
  list(arguments = arguments)
}

fuzz_moderation <- function() {
  data <- fuzz_frame(fuzz_pick(12, 60, 60))
  data$site <- rep_len(c("n", "s w", "{e}"), nrow(data))
  holes <- stats::runif(8 * nrow(data)) < fuzz_pick(0, 0, 0.2)
  data[1:8][matrix(holes, nrow(data))] <- NA
  data$u <- fuzz_pick(identity, identity, identity, fuzz_column)(data$u)
  syntax <- c(
    "f =~ x1 + x2 + y1; h =~ x3 + x4 + x5",
    fuzz_some(n = fuzz_pick(1, 2, 3), c(
      "x2 ~ u + f:u", "y1 ~ f:site", "h ~ f + f:v", "y2 ~ f + h + f:h",
      "h ~ f + f:f", "f ~ u", "x3 ~ h:u:v", "x1 ~~ x3 + y1", "f ~sd~ a*u",
      "x4 ~ y1", "x2 ~ f:y1", "f ~ h:u", "x6 ~ f:h:h", "y1 ~~ 0*y1"
    ))
  )
  scale <- fuzz_pick(
    NULL, NULL, NULL, list(f = ~v), list(h = ~ site + v, y1 = ~u),
    list(x2 = "v"),
    fuzz_pick(list(f = fuzz_junk()), fuzz_junk(), list(q = ~u), list(f = ~h))
  )
  list(arguments = c(
    fuzz_arguments(
      fuzz_maybe(0.15, fuzz_text(paste(syntax, collapse = "; "))) %||% syntax,
      data,
      scale = scale, itemtype = fuzz_maybe(0.4, fuzz_itemtype())
    ),
    fuzz_pick(
      NULL, NULL, list(std.lv = TRUE), list(prisamp = TRUE),
      list(fixed.x = FALSE), list(parameterization = "delta"),
      list(group = "g", group.equal = fuzz_some(group_equal_keywords, 3))
    )
  ))
}
