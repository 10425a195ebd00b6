skip_if_not_installed("ggplot2")

# Blocks of five items, which load 0.7 on their own factor.
block_edges <- function(factors, cross = NULL) {
  edges <- expand.grid(
    from = paste0("f", seq_len(factors)),
    to = paste0("x", seq_len(5 * factors)), stringsAsFactors = FALSE
  )
  own <- c(outer(seq_len(factors), rep(seq_len(factors), each = 5), "=="))
  edges <- data.frame(edges, op = "=~", size = ifelse(own, 0.7, cross %||% NA))
  pairs <- utils::combn(unique(edges$from), 2)
  edges <- rbind(
    edges[!is.na(edges$size), ],
    data.frame(from = pairs[1, ], to = pairs[2, ], op = "~~", size = 0.3)
  )
  data.frame(edges, text = "-.55")
}

layout_of <- function(edges) {
  names <- unique(c(edges$to, edges$from))
  place_nodes(names, !startsWith(names, "x"), edges)
}

test_that("every kind of model has its standardized paths", {
  for (kind in names(model_kinds)) {
    fit <- kind_fit(kind)
    data <- path_estimates(fit, seq_along(fit$model$groups), 0.95, NULL)
    table <- suppressMessages(standardized(fit))
    expect_equal(
      data$estimate, table$estimate[match(data$name, table$name)],
      label = kind
    )
    paths <- table$op %in% c("=~", "~") & table$estimate != 0 &
      !table$name %in% fit$model$table$name[is_shrunk(fit$model$table)]
    expect_true(all(table$name[paths] %in% data$name), label = kind)
  }
  expect_setequal(
    plot(kind_fit("no_factor"), "paths")$data$op, c("~", "~~")
  )
})

test_that("groups share a diagram, and arrows point the right way", {
  picture <- plot(suppressMessages(survey_fit(burnin = 0, sample = 4)), "paths")
  layers <- ggplot2::ggplot_build(picture)$data
  slopes <- picture$data[picture$data$path == "y~u", ]
  expect_equal(c(slopes$from[1], slopes$to[1]), c("u", "y"))
  texts <- strsplit(layers[[6]]$label, " / ")
  expect_equal(
    as.numeric(texts[[match("y~u", unique(picture$data$path))]]),
    round(slopes$estimate, 2)
  )
  expect_match(picture$labels$caption, "north / south")
})

test_that("no name or number covers another, at 25 and at 60 items", {
  for (factors in c(5, 12)) {
    edges <- block_edges(factors)
    edges <- edges[!is_clutter(edges, NULL), ]
    nodes <- layout_of(edges)
    labels <- place_labels(nodes, edges, route_edges(nodes, edges))
    box <- c("at", "width", "height")
    boxes <- rbind(nodes[box], labels[box])
    apart <- outer(boxes$at, boxes$at, "-")
    covers <- abs(Re(apart)) < outer(boxes$width, boxes$width, "+") &
      abs(Im(apart)) < outer(boxes$height, boxes$height, "+")
    expect_equal(sum(covers), nrow(boxes))
  }
})

test_that("weak cross-loadings are left out if there are many", {
  edges <- block_edges(3, cross = 0.05)
  edges$size[2] <- 0.35
  expect_equal(is_clutter(edges, NULL), edges$size == 0.05)
  expect_false(any(is_clutter(edges[c(1:6, 46), ], NULL)))
  expect_false(any(is_clutter(edges, 0)))
  expect_equal(is_clutter(edges, 0.9), edges$size != 0.7)

  picture <- plot(kind_fit("bifactor"), "paths", cutoff = 1)
  expect_equal(sum(!picture$data$shown), 3)
  expect_match(picture$labels$caption, "Not drawn: 3 cross-loadings")
})

test_that("only the largest cross-loadings are drawn, and a general factor's", {
  edges <- block_edges(3, cross = 0.3)
  edges$size[2] <- 0.35
  edges <- rbind(edges, data.frame(
    from = "general", to = paste0("x", 1:15), op = "=~", size = 0.25, text = ""
  ))
  shown <- edges[!is_clutter(edges, NULL) & edges$op == "=~", ]
  expect_equal(c(table(shown$size)), c(15, 7, 1, 15), ignore_attr = TRUE)
})

test_that("general factors are beyond the items, and higher ones behind", {
  edges <- rbind(block_edges(2), data.frame(
    from = rep(c("general", "higher"), c(10, 2)),
    to = c(paste0("x", 1:10), "f1", "f2"), op = "=~", size = 0.8, text = ""
  ))
  nodes <- layout_of(edges)
  columns <- nodes$column[match(c("higher", "f1", "x1", "general"), nodes$name)]
  expect_equal(columns, -2:1)
})

test_that("a diagram can be narrowed, but not to nothing", {
  fit <- kind_fit("second_order")
  expect_equal(plot(fit, "paths", factors = "g")$data$to, c("x3", "x4"))
  expect_equal(plot(fit, "paths", items = "x5")$data$to, c("x5", "h"))
  expect_refusal(plot(fit, "paths", factors = "g", items = "x1"), "no loading")
  expect_refusal(plot(fit, "paths", cutoff = -1), "at least 0")
  expect_refusal(plot(fit, cutoff = 0.1), "applies to")
})
