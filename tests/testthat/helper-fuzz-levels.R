# More cases for helper-fuzz.R: two levels.

fuzz_levels <- function() {
  data <- fuzz_frame(fuzz_pick(12, 60, 60))
  ids <- sample(fuzz_pick(2, 5, 20, 40), nrow(data), TRUE)
  data$school <- fuzz_pick(ids, ids, paste0("s", ids), fuzz_column(ids))
  data$w <- sin(ids)
  data$o <- ids %% 3
  data$weight <- 1 + ids %% 4
  holes <- stats::runif(8 * nrow(data)) < fuzz_pick(0, 0, 0.2)
  data[1:8][matrix(holes, nrow(data))] <- NA
  syntax <- c(
    "level: 1",
    fuzz_pick(
      "f =~ x1 + a*x2 + x3 + y1", "f =~ x1 + x2; k =~ x3 + y1", "y1 ~ x1"
    ),
    fuzz_some(n = fuzz_pick(0, 1, 2), c(
      "f ~ rv('s')*u", "y2 ~ rv('r')*v", "y2 ~ y1 + u", "x1 ~~ x2", "m =~ y2"
    )),
    "level: 2",
    fuzz_pick(
      "h =~ x1 + a*x2 + x3", "f =~ x1 + x2 + o", "x1 ~~ x2 + y1", "w ~~ w"
    ),
    fuzz_some(n = fuzz_pick(0, 1, 2), c(
      "y1 ~ w", "s ~ w", "s ~~ 0*s", "y1 ~ u", "x1 ~~ 0*x1", "o ~ y1", "w ~~ o",
      "x1 | t1", "o | t1 + t2"
    ))
  )
  syntax <- fuzz_pick(
    syntax, syntax, syntax, fuzz_text(paste(syntax, collapse = "; "))
  )
  list(arguments = c(
    fuzz_arguments(syntax, data, cluster = "school"),
    fuzz_pick(
      NULL, NULL, list(std.lv = TRUE), list(prisamp = TRUE),
      list(dp = "blavaan"), list(cross_loadings = "horseshoe"),
      list(sampling.weights = "weight", control = list(replicates = 4)),
      list(fixed.x = FALSE),
      list(group = "g", group.equal = fuzz_some(group_equal_keywords, 3))
    )
  ))
}
