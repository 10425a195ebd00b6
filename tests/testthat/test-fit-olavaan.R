test_that("olavaan() frees what lavaan() does", {
  data <- lavaan::HolzingerSwineford1939
  syntax <- c("f =~ 1*x1 + x2 + x3; g =~ x4 + x5 + x6", "f ~~ f; g ~~ 1*g")
  for (means in list(NULL, "x1 + x2 + x3 + x4 + x5 ~ 1; g ~ 1")) {
    text <- c(syntax, means)
    ours <- olavaan(text, data, auto_var = TRUE, do.fit = FALSE)
    theirs <- names(lavaan::coef(lavaan::lavaan(text, data, auto.var = TRUE)))
    free <- if (is.null(means)) paste0("x", 1:6, "~1")
    expect_setequal(names(free_parameters(ours)), c(theirs, free))
  }
})
