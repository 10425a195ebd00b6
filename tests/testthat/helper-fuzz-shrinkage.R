# More cases for helper-fuzz.R: shrunk loadings and covariances.

fuzz_shrinkage <- function() {
  prior <- function() {
    usual <- fuzz_pick(
      "normal(0, 0.1)", "student_t(4, 0, 0.05)", "horseshoe", "normal(0, 3)",
      "horseshoe(1e-6, 100)", "shrink_t(4, 0.1)", "shrink_t(1, 50)<1>"
    )
    fuzz_pick(usual, usual, usual, usual, fuzz_text(usual), fuzz_junk())
  }
  syntax <- c(
    fuzz_pick(
      "f =~ x1 + x2 + x3; h =~ x4 + x5 + x6", "f =~ x1 + x2 + y1; h =~ y2",
      "f =~ x1 + x2 + x3 + x4", "f =~ x1 + x2; h =~ x3 + x4; s =~ 1*f + 1*h",
      "efa('e')*f + efa('e')*k =~ x1 + x2 + x3 + x4 + x5; h =~ x6 + y1 + y2"
    ),
    fuzz_pick(
      NULL, NULL, "f ~ u", "x1 ~ v", "x1 ~~ x2", "x1 ~~ a*x2; a > 0",
      "x2 ~ prior('horseshoe')*u", "x1 ~~ prior('shrink_t(4, 0.1)<1>')*x2"
    )
  )
  arguments <- fuzz_arguments(syntax, fuzz_frame(fuzz_pick(12, 60, 60)))
  list(arguments = c(
    arguments,
    fuzz_some(
      list(cross_loadings = prior(), residual_covariances = prior()),
      fuzz_pick(1, 2)
    ),
    fuzz_pick(
      NULL, list(std.lv = TRUE), list(prisamp = TRUE), list(dp = "neutral"),
      list(parameterization = "delta"), list(dp = c(lambda = "horseshoe")),
      list(group = "g", group.equal = fuzz_some(group_equal_keywords, 3))
    )
  ))
}
