# Models that exercise the engine.

# Two groups with ties, binary, ordinal and continuous items, missing answers,
# covariates, a cross-loading, a regression and two blocks of residuals.
crowded_model <- function(n = 11) {
  data <- survey_data(n)
  data$x6 <- as.integer(data$x6 > 2)
  withr::local_seed(1)
  for (item in c("x1", "x3", "x6", "y")) {
    data[stats::runif(2 * n) < 0.2, item] <- NA
  }
  suppressWarnings(ogive_model(
    "
      f =~ x1 + x2 + x3 + y; g =~ x4 + x5 + x6 + x3; h =~ x7 + x8 + x9 + z
      g ~ f + u; h ~ v; x2 ~ u
      x1 ~~ start(0.3)*x4 + start(-0.2)*y; x5 ~~ start(-0.3)*x8
    ",
    data, paste0("x", 1:9),
    group = "group", group.equal = c("thresholds", "loadings"),
    allow_constant = TRUE
  ))
}

# Answers to items x1, x2, ... of one factor, with all categories declared.
one_factor_data <- function(n, categories, loading = 1, seed = 1) {
  withr::local_seed(seed)
  factor <- stats::rnorm(n)
  items <- lapply(categories, function(count) {
    latent <- loading * factor + stats::rnorm(n)
    ordered(findInterval(latent, even_cuts(count, loading)), seq_len(count) - 1)
  })
  as.data.frame(items, col.names = paste0("x", seq_along(items)))
}

# Thresholds that make the categories equally likely.
even_cuts <- function(count, loading = 1) {
  sqrt(1 + loading^2) * stats::qnorm(seq_len(count - 1) / count)
}

# The columns, dealt out in turn to correlated factors.
factor_model <- function(data, factors = 1, ...) {
  owner <- rep_len(seq_len(factors), ncol(data))
  syntax <- paste0("f", owner, " =~ ", names(data))
  suppressWarnings(ogive_model(syntax, data, TRUE, allow_constant = TRUE, ...))
}

# The start of each distinct free parameter, named.
start_point <- function(model) {
  free <- free_parameters(model)
  start_of(model)[names(free)[!duplicated(free)]]
}

# Offsets for `probe_density()`: a column for each point.
random_offsets <- function(model, points = 1, sd = 0.1) {
  size <- max(model$table$parameter)
  withr::with_seed(1, matrix(stats::rnorm(size * points, 0, sd), size))
}

# Every family of priors, on every kind of parameter that takes it.
prior_model <- function() {
  ogive_model(
    "
      f =~ x1 + w*x2 + w*x3 + prior('student_t(5,1,0.3)')*y
      g =~ x4 + prior('lognormal(0.1,0.4)')*x5 + prior('half_normal(1.5)')*x6
      h =~ x7 + x8; k =~ x9 + z
      f ~~ prior('gamma(6,5)[sd]')*f; g ~~ prior('gamma(5,4)[var]')*g
      h ~~ prior('gamma(7,6)[prec]')*h; k ~~ prior('gamma(8,9)')*k
      y ~~ prior('lognormal(-0.2,0.3)[var]')*y; z ~~ prior('half_normal(2)')*z
      u ~~ prior('student_t(4,0,1.5)')*u; v ~~ prior('normal(0,3)[prec]')*v
      y ~~ prior('beta(6,3)')*x9; u ~~ prior('lkj_corr(3)')*v
      x4 ~~ prior('beta(40,30)')*x5 + prior('beta(30,35)')*x6
      y ~ prior('student_t(3,-1,2)')*1; z ~ prior('lognormal(0,0.5)')*1
      h ~ prior('normal(0.4,0.5)')*1
      x1 | c*t1 + d*t2; x2 | c*t1 + d*t2
      x3 | prior('student_t(4,-1,0.5)')*t1 + prior('student_t(9,0.2,0.3)')*t2
      x8 | prior('dirichlet(2,5,3)')*t1
    ",
    prior_data(), paste0("x", 1:9),
    wiggle = c("w", "c", "d"), wiggle.sd = 0.2,
    dp = c(
      lambda = "normal(0.8,0.5)", tau = "normal(-0.3,0.7)",
      nu = "normal(1,2)", rho = "lkj_corr(2)"
    )
  )
}

prior_data <- function() {
  data <- survey_data(20)
  for (item in paste0("x", 1:9)) {
    cuts <- if (item %in% c("x1", "x2", "x3", "x8")) c(3, 4) else 3
    data[[item]] <- findInterval(data[[item]], cuts)
  }
  data
}
