# Items of every type and moderated models, in plain R that shares nothing with
# the package.

# Persons by categories. `own` is named as in the draws, less the item and `|`.
type_probabilities <- function(type, predictor, own, unit = 1) {
  cuts <- own[startsWith(names(own), "t")]
  above <- function(link) {
    p <- cbind(1, link(outer(predictor, cuts, "-") / unit), 0)
    p[, -ncol(p), drop = FALSE] - p[, -1, drop = FALSE]
  }
  shares <- function(logits) {
    logits <- cbind(0, logits / unit)
    proportions(exp(logits - c(do.call(pmax, asplit(logits, 2)))), 1)
  }
  switch(type,
    probit = above(stats::pnorm),
    graded = ,
    "2PL" = above(stats::plogis),
    "3PL" = ,
    "4PL" = above(function(x) {
      own[["guess"]] + (c(own, upper = 1)[["upper"]] - own[["guess"]]) *
        stats::plogis(x)
    }),
    Rasch = ,
    gpcm = shares(
      outer(predictor, cuts, "-") %*% upper.tri(diag(length(cuts)), TRUE)
    ),
    nominal = {
      scores <- c(own[startsWith(names(own), "s")], 1)[seq_along(cuts)]
      shares(sweep(predictor %o% scores, 2, cuts))
    }
  )
}

own_values <- function(values, item) {
  own <- values[startsWith(names(values), paste0(item, "|"))]
  stats::setNames(own, sub(".*\\|", "", names(own)))
}

draw_answers <- function(type, predictor, own, unit = 1) {
  p <- type_probabilities(type, predictor, own, unit)
  below <- p %*% upper.tri(diag(ncol(p)))[, -1, drop = FALSE]
  ordered(rowSums(stats::runif(nrow(p)) > below), seq_len(ncol(p)) - 1)
}

# Each person's log-likelihood, by a grid over the factors' disturbances. No
# continuous variable that predicts another may be missing.
grid_twin <- function(model, point, step = 0.3) {
  table <- model$table
  free <- table$parameter > 0
  leaders <- match(table$parameter, table$parameter)
  table$value[free] <- point[table$name[leaders]][free]
  variables <- model$variables
  latent <- variables$name[variables$kind == "latent"]
  nodes <- rep(list(seq(-6, 6, step)), length(latent))
  nodes <- as.matrix(expand.grid(nodes))
  weights <- proportions(exp(-rowSums(nodes^2) / 2))
  vapply(seq_along(model$group), function(i) {
    rows <- table[table$group == model$group[i], ]
    values <- as.list(model$responses[i, ])
    total <- function(name, ops) {
      loads <- rows$op == "=~" & rows$rhs == name & "~" %in% ops
      own <- rows$op %in% ops & rows$lhs == name
      terms <- c(rows$lhs[loads], rows$rhs[own])
      Reduce(`+`, init = 0, Map(function(term, value) {
        value * Reduce(`*`, values[strsplit(term, ":")[[1]]], 1)
      }, terms, c(rows$value[loads], rows$value[own])))
    }
    cell <- Vectorize(function(a, b) {
      sum(rows$value[rows$op == "~~" &
        paste(rows$lhs, rows$rhs) %in% paste(c(a, b), c(b, a))])
    })
    noise <- nodes %*% chol(outer(latent, latent, cell))
    for (k in seq_along(latent)) {
      values[[latent[k]]] <- total(latent[k], c("~", "~1")) +
        noise[, k] * exp(total(latent[k], "~sd~"))
    }
    mass <- weights
    for (j in which(variables$kind %in% c("continuous", "ordinal"))) {
      name <- variables$name[j]
      if (is.na(values[[name]])) next
      mean <- total(name, c("~", "~1")) + 0 * weights
      sd <- sqrt(cell(name, name)) * exp(total(name, "~sd~"))
      type <- c(variables[["itemtype"]][j], "probit")[1]
      mass <- mass * if (variables$kind[j] == "continuous") {
        stats::dnorm(values[[name]], mean, sd)
      } else {
        own <- own_values(stats::setNames(rows$value, paste0(
          rows$lhs, rows$op, rows$rhs
        )), name)
        unit <- sd / if (type == "probit") 1 else pi / sqrt(3)
        type_probabilities(type, mean, own, unit)[, values[[name]]]
      }
    }
    log(sum(mass))
  }, 0)
}

every_type <- c(
  x1 = "graded", x2 = "2PL", x3 = "3PL", x4 = "4PL", x5 = "gpcm",
  x6 = "nominal", x7 = "Rasch", x8 = "probit"
)

# Answers that suit those types, some of them missing, in two groups.
typed_data <- function(n = 12) {
  data <- survey_data(n) # nolint: object_usage_linter.
  withr::local_seed(1)
  for (item in names(every_type)) {
    cuts <- if (endsWith(every_type[[item]], "PL")) 3 else 2:4
    data[[item]] <- ordered(findInterval(data[[item]], cuts), 0:length(cuts))
  }
  for (item in c(names(every_type), "y")) {
    data[stats::runif(2 * n) < 0.15, item] <- NA
  }
  data
}

typed_model <- function(syntax, data = typed_data(), itemtype = every_type,
                        ...) {
  suppressWarnings(suppressMessages(ogive_model(
    syntax, data,
    itemtype = itemtype, allow_constant = TRUE, ...
  )))
}

# Small enough for the grid.
nonlinear_models <- function() {
  list(
    types = typed_model(
      "f =~ x1 + x2 + x3 + x6 + y; g =~ x7 + x5 + x8 + start(1)*x6
       g =~ start(2)*x4; g ~ f + u; x5 + x6 + x3 ~ v",
      group = "group", group.equal = c("loadings", "thresholds")
    ),
    moderated = typed_model(
      "f =~ x1 + x3 + x8 + y; g =~ x5 + x6 + x2 + z; f ~ u; g ~ u + v; f ~~ g
       x3 + x8 + y ~ u + f:u; x6 ~ g:v + g:u",
      scale = list(f = ~ u + v, g = ~v, x8 = ~u, y = ~v, x5 = ~u, x3 = ~v),
      std.lv = TRUE
    ),
    products = typed_model(
      "f =~ x8 + x1 + y; g =~ x5 + x2 + x4; g ~ f + f:f + f:u; z ~ f + g + f:u
       f ~ u",
      scale = list(f = ~v)
    ),
    interaction = typed_model(
      "f =~ x8 + x1 + x3; g =~ x5 + x2 + y; z ~ f + g + f:g + g:g",
      group = "group", group.equal = "loadings"
    ),
    modelled = typed_model(
      "f =~ x8 + x1 + y; f ~ u; x1 + y ~ u + f:u",
      fixed.x = FALSE
    )
  )
}

# A point near the start, where no moderating parameter is 0.
nonlinear_point <- function(model) {
  offsets <- random_offsets(model, sd = 0.15) # nolint: object_usage_linter.
  point <- start_point(model) # nolint: object_usage_linter.
  probe <- probe_density(
    model, choose_hardware("cpu"), "auto", offsets, "standardized"
  )
  replace(point, TRUE, probe$parameters[, 1])
}
