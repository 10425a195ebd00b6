blocks_data <- survey_data(60)

test_that("each group has its own block's model, as in lavaan", {
  models <- c(
    "group: north\nf =~ x1 + a*x2 + x3\ngroup: south\nf =~ x1 + a*x2 + x3
     x1 ~~ x3",
    "group: 1\nf =~ x1 + x2 + x3 + x4\ngroup: 2\nf =~ x2 + x1 + x3",
    "group: 1\ny ~ a*u\nz ~ y\ngroup: 2\ny ~ b*u\nz ~ u\nd := a - b\na == 2*b",
    "group: 1\nf =~ x1 + x2 + x3 + x4\ngroup: 2\nf =~ x1 + x2\ng =~ x3 + x4"
  )
  for (model in models) expect_as_in_lavaan(model, blocks_data, group = "group")
  for (parameterization in c("theta", "delta")) {
    expect_as_in_lavaan(
      models[2], blocks_data, paste0("x", 1:4),
      group = "group", parameterization = parameterization
    )
  }
})

test_that("group.equal frees nothing in blocks, as in lavaan, and says so", {
  model <- "group: 1\nf =~ x1 + x2 + x3 + x4\ngroup: 2\nf =~ x1 + x2 + x3"
  equal <- c("loadings", "intercepts")
  for (standard in c(TRUE, FALSE)) {
    expect_as_in_lavaan(
      model, blocks_data,
      group = "group", group.equal = equal, std.lv = standard
    )
  }
  expect_message(
    ogive_model(model, blocks_data, group = "group", group.equal = equal),
    "f~1.g2",
    class = "ogive_block_means"
  )
})

test_that("blocks have the likelihood of their groups' separate models", {
  own <- c("f =~ y + z + u + v", "y ~ z; u ~ y")
  whole <- ogive_model(
    c("group: north", own[1], "group: south", own[2]), blocks_data,
    group = "group", fixed.x = FALSE
  )
  at <- function(model, values) {
    log_density(model, values, "cpu", gradient = FALSE, cores = 1)$log_lik
  }
  parts <- lapply(1:2, function(g) {
    rows <- blocks_data$group == whole$groups[g]
    ogive_model(own[g], blocks_data[rows, ], fixed.x = FALSE)
  })
  values <- lapply(parts, function(x) start_of(x)[names(free_parameters(x))])
  second <- stats::setNames(values[[2]], paste0(names(values[[2]]), ".g2"))
  expect_equal(
    at(whole, c(values[[1]], second)), sum(mapply(at, parts, values))
  )
})

test_that("what follows under `group: 0` holds for all", {
  blocks <- c("group: a", "y ~ u", "group: b", "y ~ v")
  table <- survey_table(append_syntax(blocks, "y ~~ 2*y"), group = "group")
  expect_equal(table[c("y~~y", "y~~y.g2"), "value"], c(2, 2))
})

test_that("blocks that do not match the groups are named", {
  swapped <- "group: south\ny ~ u\ngroup: north\ny ~ v"
  expect_refusal(survey_table(swapped), "2 `group:` blocks.*1 group")
  expect_warning(
    survey_table(swapped, group = "group"),
    class = "ogive_block_order"
  )
})
