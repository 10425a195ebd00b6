schools <- function() {
  data <- survey_data(60)
  data$school <- rep(c(20:1, 1:20), 3)
  data
}

clustered <- function(data, ..., cluster = "school") {
  suppressMessages(
    ogive_model("f =~ x1 + x2 + x3", data, TRUE, cluster = cluster, ...)
  )
}

test_that("ids may be numbers, text or a factor, in any order", {
  data <- schools()
  model <- clustered(data)
  expect_identical(model$clusters$label, as.character(20:1))
  expect_identical(model$cluster, 21L - data$school)
  for (ids in list(sprintf(" s%d", data$school), factor(data$school, 0:30))) {
    data$school <- ids
    expect_identical(clustered(data)$cluster, model$cluster)
  }
})

test_that("an id that two groups share makes a cluster in each", {
  data <- schools()
  model <- clustered(data, group = "group", group.label = c("south", "north"))
  expect_identical(model$clusters$group, rep(1:2, each = 20))
  expect_identical(model$clusters$group[model$cluster], model$group)
  expect_identical(
    model$clusters$label[model$cluster], as.character(data$school)
  )
  expect_identical(cluster_counts(model), c(20L, 20L))
})

test_that("clusters are stored with the data, and follow their persons", {
  data <- rbind(schools(), NA)
  model <- clustered(data, group = "group")
  expect_identical(which(is.na(model$cluster)), 121L)
  again <- clustered(stored_data(model), group = "group")
  kept <- c("cluster", "clusters")
  expect_identical(again[kept], model[kept])
  expect_identical(take_persons(model, 5:3)$cluster, model$cluster[5:3])
  expect_null(clustered(data, cluster = NULL)[["cluster"]])
})

test_that("bad clusters are refused, with their column and rows", {
  data <- schools()
  expect_refusal(clustered(data, cluster = "schol"), "schol.*school")
  expect_refusal(clustered(data, cluster = data$school), "name of one column")
  expect_refusal(clustered(data, cluster = "x1"), "both.*a variable")
  expect_refusal(
    clustered(data, cluster = "group", group = "group"), "both.*the group"
  )
  expect_refusal(
    clustered(transform(data, school = replace(school, c(4, 9), c(NA, "")))),
    "school.* missing in 2 rows: 4, 9"
  )
  expect_refusal(
    clustered(transform(data, school = school + 1e17)), "school.*too long"
  )
  expect_refusal(
    ogive_model(
      "y ~ u",
      sample.cov = stats::cov(data[c("y", "u")]), sample.nobs = 50,
      cluster = "school"
    ),
    "cluster.*sample.cov"
  )
  data$school[61:120] <- 7
  expect_refusal(
    clustered(data, group = "group"),
    "school.* single cluster in group \"south\".*rows 61, 62"
  )
})

test_that("few clusters get a warning", {
  data <- schools()
  expect_no_warning(clustered(data))
  data$school <- data$school %% 5
  expect_warning(clustered(data), "clusters: 5", class = "ogive_few_clusters")
})
