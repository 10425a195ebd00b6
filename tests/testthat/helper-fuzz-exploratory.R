# More cases for helper-fuzz.R: exploratory factors and their rotations.

# The arguments that choose a rotation of some `items` on `count` factors.
fuzz_rotation <- function(items, count) {
  rotation <- fuzz_pick(
    "geomin", "geomin", "oblimin", "quartimin", "varimax", "promax", "cf",
    "cf-parsimax", "bifactor", "bi-quartimin", "target", "pst"
  )
  cells <- sample(c(0, 0, NA, 0.6), length(items) * count, TRUE)
  arguments <- fuzz_some(n = fuzz_pick(0, 1, 2), list(
    orthogonal = TRUE, row.weights = fuzz_pick("kaiser", "cureton-mulaik"),
    std.ov = FALSE, rstarts = fuzz_pick(0, 3), reflect = FALSE,
    geomin.epsilon = fuzz_pick(0, 1e-6, 0.5, 10),
    oblimin.gamma = fuzz_pick(-1000, -1, 0.8), cf.gamma = fuzz_pick(0, 0.5, 1),
    promax.kappa = fuzz_pick(1, 2, 20)
  ))
  if (rotation %in% c("target", "pst")) {
    arguments$target <- matrix(cells, length(items))
  }
  if (length(arguments) > 0 && stats::runif(1) < 0.15) {
    arguments <- fuzz_field(arguments)
  }
  list(rotation = rotation, rotation.args = arguments)
}

fuzz_exploratory <- function() {
  data <- fuzz_frame(fuzz_pick(12, 60, 60))
  holes <- stats::runif(8 * nrow(data)) < fuzz_pick(0, 0, 0.2)
  data[1:8][matrix(holes, nrow(data))] <- NA
  items <- fuzz_some(names(data)[1:8], fuzz_pick(3, 5, 6, 8, 8))
  count <- fuzz_pick(1, 2, 2, 2, 3)
  factors <- paste0("f", seq_len(count))
  block <- paste(
    paste0("efa('e')*", factors, collapse = " + "), "=~",
    paste(items, collapse = " + ")
  )
  all <- paste(factors, collapse = " + ")
  beside <- fuzz_pick(
    paste(all, "~ u"), paste("v ~", all), "h =~ u + v + y2", "x1 ~~ x2",
    "f1 ~ u", "f1 =~ a*x2; d := 2*a", "f1 ~~ 0*f2", "efa('o')*h =~ u + v + x1"
  )
  case <- fuzz_pick(
    list(call = oefa, arguments = fuzz_arguments(
      NULL, data,
      nfactors = fuzz_pick(count, count, count, 1:2, fuzz_junk()),
      ov.names = items
    )[-1]),
    list(arguments = fuzz_arguments(
      fuzz_pick(c(block, beside), c(block, beside), fuzz_text(block)), data
    ))
  )
  case$arguments <- c(case$arguments, fuzz_rotation(items, count), fuzz_pick(
    NULL, NULL, NULL, list(prisamp = TRUE), list(parameterization = "delta"),
    list(dp = c(lambda = fuzz_pick("normal(0, 1)", "normal(1, 1)"))),
    list(group = "g"),
    list(group = "g", group.equal = fuzz_some(group_equal_keywords, 3))
  ))
  case
}
