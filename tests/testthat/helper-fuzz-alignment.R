# Fuzz cases for `align_groups()`: small groups that lack items and categories.

fuzz_alignment <- function() {
  labels <- c("a", "b", "{c}", "d", "10", "2")[seq_len(fuzz_pick(2, 3, 6))]
  data <- fuzz_frame(30 * length(labels))
  data$g <- rep_len(labels, nrow(data))
  for (edit in seq_len(fuzz_pick(0, 1, 2, 6))) {
    rows <- data$g == fuzz_one(labels)
    items <- fuzz_some(names(data)[1:8], fuzz_pick(1, 1, 4))
    data[rows, items] <- lapply(data[rows, items, drop = FALSE], fuzz_pick(
      function(x) NA, function(x) NA, function(x) pmin(x, 2), rev
    ))
  }
  syntax <- fuzz_pick(
    "f =~ x1 + x2 + x3 + y1", "f =~ x1 + x2 + y1; h =~ y2 + x3 + x4 + x2",
    "f =~ x1 + x2; h =~ y1; k =~ x3 + x4 + x5; s =~ f + h + k",
    "f =~ y1 + x2 + x3 + x4; f ~ u; x2 ~ v; x3 ~~ x4",
    fuzz_model()$arguments$model
  )
  arguments <- c(fuzz_arguments(syntax, data, group = "g"), fuzz_pick(
    NULL, list(std.lv = TRUE), list(parameterization = "delta"),
    list(dp = "neutral"), list(effect.coding = "loadings")
  ))
  list(arguments = arguments, call = function(...) fuzz_aligned(ocfa(...)))
}

# An alignment, which has been printed and plotted.
fuzz_aligned <- function(fit) {
  arguments <- list(
    reference = fuzz_maybe(0.5, fuzz_one(fit$model$groups)), cores = 1,
    origin = fuzz_pick("centre", "centre", "centre", "reference"),
    power = fuzz_pick(0.5, 0.5, 0.1, 2), epsilon = fuzz_pick(1e-3, 1e-6, 1)
  )
  junk <- fuzz_maybe(0.1, fuzz_one(c(names(arguments), "level", "ndraws")))
  arguments[junk] <- list(fuzz_junk())
  aligned <- do.call(align_groups, c(list(fit), arguments), quote = TRUE)
  utils::capture.output(print(aligned))
  if (rlang::is_installed("ggplot2")) {
    ggplot2::ggplot_build(plot(aligned, fuzz_pick("means", "differences")))
  }
  aligned
}
