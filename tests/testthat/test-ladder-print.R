ladder <- three_group_ladder()

printed <- function(x) gsub(" +", " ", paste(capture.output(x), collapse = " "))

test_that("the verdict names the step, the item and the group", {
  text <- printed(ladder)
  expect_match(text, "over 3 groups (1, 2, 3)", fixed = TRUE)
  expect_match(text, paste(
    "consistent with equal loadings. Equal intercepts are not supported: x3",
    "differs, and LOO finds a loss"
  ))
  expect_match(text, "1 of 24 comparisons .* x3~1 intercept 3 ")
  expect_match(text, "1 of 12 comparisons among .* intercept 3 against 2 ")
  expect_match(text, "they came from: configural, loadings")
})

test_that("the verdict says when only one kind of evidence speaks", {
  weak <- ladder
  weak$steps$se_diff <- 100
  expect_match(printed(weak), "x3 differs, but LOO finds no clear loss")
  ladder$differences$differs <- FALSE
  expect_match(printed(ladder), "x3 differs, and LOO")
  ladder$later_differences$differs <- FALSE
  expect_match(printed(ladder), "no single item stands out, but LOO finds a")
  ladder$steps$supported[-1] <- TRUE
  expect_match(
    printed(ladder), "equal loadings, intercepts and residual variances\\. step"
  )
  expect_match(printed(ladder), "None of 24 comparisons.*None of 12")
})

test_that("notes explain merged steps, exemptions and empty categories", {
  data <- grouped_items(c(2, 3, 4, 4))
  data$x4[data$group == "2" & data$x4 == 4] <- 3
  plan <- suppressWarnings(
    planned_ladder(one_factor_syntax, data, group = "group", partial = "x3 ~ 1")
  )
  notes <- ladder_notes(plan$models[[1]], plan$design, plan$exempt, plan$step)
  expect_match(paste(notes, collapse = " "), paste0(
    "three-category items \\(x2\\).*binary items \\(x1\\).*leave out x3~1.*",
    "category of x4 is empty"
  ))
  hint <- function(step) {
    notes <- ladder_notes(plan$models[[1]], plan$design, plan$exempt, step)
    any(grepl("compare their slopes", notes))
  }
  expect_equal(c(hint(plan$step), hint(plan$step[1:3])), c(FALSE, TRUE))
})
