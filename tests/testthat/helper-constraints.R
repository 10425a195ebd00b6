# Models with constraints and scale factors, which exercise every map.

theta_model <- function(..., parameterization = "theta") {
  suppressMessages(ogive_model(..., parameterization = parameterization))
}

delta_model <- function(...) theta_model(..., parameterization = "delta")

# Linear and nonlinear equalities, and bounds on every kind of parameter.
constrained_model <- function(...) {
  without_identification(theta_model(
    "
      f =~ NA*x1 + a*x1 + b*x2 + c*x3; a + b + c == 3; b > c; c > 0.2
      g =~ x4 + d*x5 + lower(0.1)*upper(2)*x6 + y + z; h =~ x7 + x8 + x9
      y ~~ v*y + k*z; z ~~ w*z; v == 1 + d^2 / 2; w > 0.3 + k; w < 4
      f ~~ r*g; r < 0.5; y ~ m*1; z ~ n*1; m + n == 0.5
      x1 | p*t1 + q*t2 + t3 + s*t4; p + s == 0; q > -0.2; x2 | lower(-3)*t1
    ",
    survey_data(30), paste0("x", 1:9), ...
  ))
}

# Scale factors that are fixed, free and tied, on items with one source, with
# several and with none, and on one that predicts another.
scaled_model <- function(...) {
  without_identification(delta_model(
    "
      f =~ x1 + x2 + x3; g =~ x4 + x5 + x6 + x2; f ~ u; x1 ~~ x4; x2 ~~ x5
      x7 ~ x6 + v; x8 ~~ x7; x3 ~*~ c(1.2, NA)*x3
      x5 ~*~ c(1, NA)*c(one, s)*x5; x6 ~*~ c(1, NA)*c(one, s)*x6
    ",
    survey_data(30), paste0("x", 1:8),
    group = "group", group.equal = c("loadings", "thresholds"), ...
  ))
}

# Which of a model's distinct parameters no others set.
own_parameters <- function(model) {
  table <- model$table
  own <- !dependent_rows(table, model$constraints)
  own[table$parameter > 0 & !duplicated(table$parameter)]
}

# Two blocks beside a confirmatory factor, with every kind of bundle, in two
# groups that share their loadings.
esem_model <- function(...) {
  without_identification(theta_model(
    "
      efa('a')*f + efa('a')*g =~ x1 + x2 + x3 + x4 + x5 + x6
      efa('b')*k + efa('b')*m =~ x7 + x8 + x9 + y + z; h =~ x1 + z
      f + g ~ u; k + m ~ f + g; v ~ k + m; h ~~ f + g
    ",
    survey_data(40), paste0("x", 1:9),
    group = "group", group.equal = c("loadings", "thresholds", "intercepts"),
    ...
  ))
}
